# Bash completion for tarrean. It asks the program's --help, and so knows whatever commands that has.
# shellcheck shell=bash

_tarrean() {
  local line=("$1") typed=$2 help commands word
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}" ""; do
    help=$("${line[@]}" --help 2>/dev/null)
    commands=$(sed -n '/^Subcommands:/,/^$/s/^  \([^ ]\+\).*/\1/p' <<<"$help")
    if [[ -z $word ]] || ! grep -qxF -e "$word" <<<"$commands"; then break; fi
    line+=("$word")
  done

  local choices=""
  if [[ $typed == -* ]]; then
    choices=$(sed -n 's/^  \(-[^ ]\+\).*/\1/p' <<<"$help" | tr , '\n')
  elif [[ -z $word ]]; then
    choices=$commands
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$typed")
}

# With nothing to offer, Bash completes the names of files.
complete -o default -F _tarrean tarrean
