# Completion for texelflow. The commands, options and examples are those that it lists itself.
# shellcheck shell=bash
_texelflow() {
    local program=$1 word=$2 before=$3 words=
    if [ "$word" = = ]; then word=; elif [ "$before" = = ]; then before=${COMP_WORDS[COMP_CWORD - 2]}; fi
    if [ "$COMP_CWORD" = 1 ]; then
        words="$("$program" --help | awk '$1 == "texelflow" { print $2 }') --help --version"
    elif [[ $word == -* ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^ \{6\}\(--[a-z-]*\).*/\1/p')
    else
        case $before in
        --backend) words='auto fragment compute cuda cpu' ;;
        --storage) words='populations moments' ;;
        --precision) words='fp32 fp16' ;;
        --exchange) words='cuda-mpi device shared mpi' ;;
        example) words=$("$program" example | awk '{ print $1 }') ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _texelflow texelflow
