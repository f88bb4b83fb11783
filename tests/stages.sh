# shellcheck shell=bash
# The stages of ./dev test. Each builds what it needs and hands its tests to pytest.

strict=(-Dtests=true -Dwerror=true)
sanitized=("${strict[@]}" -Dbuildtype=debugoptimized)
suites=(tests/unit tests/fuzz tests/cli)
export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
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
    build release "${strict[@]}" && run_tests release -n auto "${suites[@]}"
}

stage_sanitizers() {
    build sanitizers "${sanitized[@]}" -Db_sanitize=address,undefined &&
        run_tests sanitizers -n auto "${suites[@]}"
}

# Not among the default stages. Each target runs for PARALLAXD_FUZZ_SECONDS, or ten minutes.
stage_fuzz() {
    CC=clang build fuzz "${sanitized[@]}" -Db_sanitize=address,undefined -Db_lundef=false \
        -Dc_args=-fsanitize=fuzzer-no-link &&
        PARALLAXD_FUZZ_SECONDS=${PARALLAXD_FUZZ_SECONDS:-600} run_tests fuzz -n auto tests/fuzz
}

stage_arm64() {
    local cross_file
    cross_file=$(/usr/bin/python3 tests/cross.py arm64) &&
        build arm64 "${strict[@]}" --cross-file "$cross_file" &&
        /usr/bin/python3 tests/cross.py arm64 --wrap build/arm64 build/arm64-emulated &&
        run_tests arm64-emulated -n auto tests/unit tests/cli/test_color_paths.py
}

stage_vm() {
    build release "${strict[@]}" && run_tests release tests/vm
}

run_stages() {
    local stage failed_before
    [ $# -gt 0 ] || set -- lint release sanitizers arm64 vm
    for stage; do
        echo "== $stage"
        failed_before=$failed
        "stage_$stage" || [ $failed -gt "$failed_before" ] || failed=$((failed + 1))
    done
    echo "$passed passed, $failed failed"
    [ $failed = 0 ]
}
