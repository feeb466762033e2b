# Completes `git review` and `git rv` in bash. In ~/.bashrc:
#   source <(git review completion bash)

__git_review_complete() {
  local how reply
  COMPREPLY=()
  {
    read -r how
    while IFS= read -r reply; do COMPREPLY+=("$reply"); done
  } < <(command git-rv complete --breaks "$COMP_WORDBREAKS" --type "${COMP_TYPE:-9}" \
    -- bash "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)

  # One wide reply gives each a line of its own, so that no description reads as a candidate.
  if [[ $how == described ]]; then
    printf -v reply '%-*s' $((${COLUMNS:-80} / 2 + 1)) "${COMPREPLY[0]}"
    COMPREPLY[0]=$reply
  fi

  # Bash before version 4 has no compopt, and falls back on files wherever there is no reply.
  case $how in
    files) compopt -o default +o nospace ;;
    directories) compopt +o default +o bashdefault -o dirnames ;;
    *) compopt +o default +o bashdefault && compopt -o nosort ;;
  esac 2>/dev/null
  return 0
}

# Git's own completion calls these.
_git_review() { __git_review_complete; }
_git_rv() { __git_review_complete; }

complete -o default -o nospace -F __git_review_complete git-review git-rv
