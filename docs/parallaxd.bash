# shellcheck shell=bash
# Bash completion for parallaxd, parallaxctl and parallax-preview.

# Offers the lines of standard input that start with the word being typed.
_parallax_offer() {
    local line
    while IFS= read -r line; do
        [[ $line != "$current"* ]] || COMPREPLY+=("$line")
    done
}

_parallax_words() {
    _parallax_offer < <(printf '%s\n' "$@")
}

# _parallax_files [ENDING...]: folders, and the files with one of these endings.
_parallax_files() {
    local ending
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(
        compgen -d -- "$current"
        for ending; do compgen -f -X "!*$ending" -- "$current"; done
    )
}

# _parallax_sections TYPE: their names in the INI file on the command line, or in the installed one.
_parallax_sections() {
    local word file=/etc/parallaxd/parallaxd.ini
    for word in "${COMP_WORDS[@]}"; do
        [[ $word != *.ini ]] || file=${word/#\~/$HOME}
    done
    [ -f "$file" ] && [ -r "$file" ] || return 0
    compopt -o filenames 2>/dev/null # so that a name with a space in it is quoted
    _parallax_offer < <(sed -nE "s/^\s*\[\s*$1\s+\"?([^]\"]*[^]\" ])\"?\s*\].*/\1/Ip" "$file")
}

# Fails if the option takes no value.
_parallax_value() {
    case $1 in
    -c | --config) _parallax_files .ini ;;
    -o | --output) _parallax_files .png .webp .y4m ;;
    --socket) _parallax_files '' ;;
    --size | --headless) _parallax_words 1280x720 1920x1080 3840x2160 ;;
    --rate) _parallax_words 30 50 59.94 60 ;;
    --date) _parallax_words "$(date +%FT)" ;;
    --scene | --display) _parallax_sections "${1#--}" ;;
    --frame | --frames) ;;
    *) return 1 ;;
    esac
    return 0
}

_parallax_ctl() {
    local commands=(check render bench outputs status health metrics reload screenshot show
        next on off resume)
    local sign=(--size --rate --scene --display --date) word command=''
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $command || " ${commands[*]} " != *" $word "* ]] || command=$word
    done
    case $command in
    check) options+=("${sign[@]}" --json --strict) ;;
    render) options+=("${sign[@]}" --output --frame --frames --panel) ;;
    bench) options+=("${sign[@]}" --frame --frames --json) ;;
    status) options+=(--json) ;;
    health) options+=(--strict) ;;
    screenshot) options+=(--display --panel) ;;
    show | next | on | off | resume) options+=(--display) ;;
    esac
    case $command in
    '') _parallax_words "${commands[@]}" ;;
    check | render | bench) _parallax_files .ini ;;
    screenshot) _parallax_files .png ;;
    show) _parallax_sections scene ;;
    *) _parallax_words "${options[@]}" ;;
    esac
}

_parallax() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local options=(--help --version --socket)
    COMPREPLY=()
    # Bash cuts --size=WxH into three words.
    [[ $current != = ]] || current=''
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    _parallax_value "$previous" && return
    case ${1##*/} in
    parallaxctl) _parallax_ctl ;;
    parallax-preview)
        options+=(--size --rate --date)
        _parallax_files .ini
        ;;
    *)
        options+=(--config --headless)
        current=${current:--}
        ;;
    esac
    if [[ $current == -* ]]; then
        COMPREPLY=()
        _parallax_words "${options[@]}"
    fi
}

complete -F _parallax parallaxd parallaxctl parallax-preview
