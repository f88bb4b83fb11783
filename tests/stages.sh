# shellcheck shell=bash
# The stages of ./dev test. Each builds what it needs and hands its tests to pytest.

later_stages=(slow preview lint fleet sanitizers threads clang arm64 armhf vm)
strict=(-Dtests=true -Dwerror=true)
sanitized=("${strict[@]}" -Dbuildtype=debugoptimized)
suites=(tests/unit tests/fuzz tests/cli)
# What depends most on the compiler, and on the size of a word.
essentials=(tests/unit tests/fuzz tests/cli/test_{color_paths,motion,limits}.py)
export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
export LSAN_OPTIONS=suppressions=$PWD/tests/known_leaks.txt:print_suppressions=0
# GLib's own pools would hide their blocks from the sanitizers.
export G_SLICE=always-malloc
passed=0
failed=0

# run_tests BUILD PYTEST_ARGUMENT...
run_tests() {
    local log=build/pytest.log status=0 summary
    PARALLAXD_BUILD=build/$1 /usr/bin/python3 -m pytest -q -p no:cacheprovider "${@:2}" 2>&1 |
        tee $log || status=$?
    summary=$(tail -n 1 $log)
    [[ ! $summary =~ ([0-9]+)\ passed ]] || passed=$((passed + BASH_REMATCH[1]))
    [[ ! $summary =~ ([0-9]+)\ error ]] || failed=$((failed + BASH_REMATCH[1]))
    [[ ! $summary =~ ([0-9]+)\ failed ]] || failed=$((failed + BASH_REMATCH[1]))
    return $status
}

stage_lint() {
    build release "${strict[@]}" && run_tests release -n auto tests/lint
}

stage_release() {
    build release "${strict[@]}" &&
        run_tests release -n auto -m "not slow" "${suites[@]}" --ignore=tests/cli/test_preview.py
}

stage_slow() {
    build release "${strict[@]}" && run_tests release -n auto -m slow tests/cli
}

# Apart from the rest, because SDL and an X server are many packages.
stage_preview() {
    build release "${strict[@]}" -Dpreview=enabled &&
        run_tests release -n auto tests/cli/test_preview.py
}

# Debian 12 has promtool in the server's package, and later releases in one of its own.
stage_fleet() {
    unpack promtool promtool prometheus &&
        unpack prometheus-node-exporter prometheus-node-exporter &&
        build release "${strict[@]}" && run_tests release -n auto tests/fleet
}

stage_sanitizers() {
    build sanitizers "${sanitized[@]}" -Db_sanitize=address,undefined &&
        run_tests sanitizers -n auto "${suites[@]}"
}

# Only the tests that start a daemon, since nothing else has threads that outlive a frame. It is
# clang's, because gcc's brings false warnings about array parameters.
stage_threads() {
    CC=clang-22 build threads "${sanitized[@]}" -Db_sanitize=thread -Db_lundef=false &&
        LD_PRELOAD=$PWD/build/threads/tests/libglib_order.so \
            run_tests threads -n auto -p tests.threads.daemons_only tests/cli
}

# Not a part of "all". Each target runs for PARALLAXD_FUZZ_SECONDS, or ten minutes.
stage_fuzz() {
    CC=clang-22 build fuzz "${sanitized[@]}" -Db_sanitize=address,undefined -Db_lundef=false \
        -Dc_args=-fsanitize=fuzzer-no-link &&
        PARALLAXD_FUZZ_SECONDS=${PARALLAXD_FUZZ_SECONDS:-600} run_tests fuzz -n auto tests/fuzz
}

# This stage and armhf share their builds with the lint stage.
stage_clang() {
    CC=clang-22 build clang "${strict[@]}" && run_tests clang -n auto "${essentials[@]}"
}

# run_emulated ARCHITECTURE PYTEST_ARGUMENT...
run_emulated() {
    local cross_file
    cross_file=$(/usr/bin/python3 tests/cross.py "$1") &&
        build "$1" "${strict[@]}" --cross-file "$cross_file" &&
        /usr/bin/python3 tests/cross.py "$1" --wrap "build/$1" "build/$1-emulated" &&
        run_tests "$1-emulated" -n auto "${@:2}"
}

# The examples would take half as long again. The emulated system has no loaders for gdk-pixbuf,
# and a cap on memory would count the emulator's.
stage_arm64() {
    run_emulated arm64 "${suites[@]}" --ignore=tests/cli/test_{examples,preview}.py \
        -k "not (bmp or ppm or tga or tiff or xpm or large_photo)"
}

stage_armhf() {
    run_emulated armhf "${essentials[@]}"
}

stage_vm() {
    build release "${strict[@]}" && run_tests release -n 2 --dist loadgroup tests/vm
}

# Prints the stages that the arguments of ./dev test stand for.
stages_named() {
    local name
    for name in "${@:-release}"; do
        case $name in
        all) printf '%s\n' release "${later_stages[@]}" ;;
        rest) printf '%s\n' "${later_stages[@]}" ;;
        *) echo "$name" ;;
        esac
    done
}

run_stages() {
    local stage failed_before
    for stage; do
        echo "== $stage"
        failed_before=$failed
        "stage_$stage" || [ $failed -gt "$failed_before" ] || failed=$((failed + 1))
    done
    echo "$passed passed, $failed failed"
    [ $failed = 0 ]
}
