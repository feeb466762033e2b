#compdef git-review git-rv
#description code review that lives in the git repository

# Completes `git review` and `git rv` in zsh. In ~/.zshrc, after compinit:
#   source <(git review completion zsh)

# The arguments are the words that follow our name, as typed, up to the one at the cursor.
__git_review_complete() {
  local how line="git ${opt_args[-C]:+-C $opt_args[-C]} review ${(j: :)@}"
  local -a replies suffix
  replies=("${(@f)$(command git-rv complete -- zsh "$line" 2>/dev/null)}")
  how=$replies[1]
  shift replies

  [[ $how == unfinished ]] && suffix=(-S '')
  (( $#replies )) && _describe -V -t values 'git review' replies "$suffix[@]" && return
  [[ $how == (files|directories) ]] || return 1
  compset -P '--[^=]##='
  if [[ $how == files ]]; then _files; else _files -/; fi
}

# Zsh's own _git calls these, with git and its options taken off $words.
_git-review() { __git_review_complete "${(@)words[2,CURRENT]}"; }
_git-rv() { _git-review; }

# The _git that comes with git calls these. It emulates ksh, puts git back on $words, and offers
# files unless _ret is 0.
_git_review() {
  emulate -L zsh
  setopt $_comp_options
  local -i name=${words[(i)(review|rv)]}
  __git_review_complete "${(@)words[name+1,name+CURRENT-2]}" "$cur"
  _ret=0
}
_git_rv() { _git_review; }

if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
  _git-review
elif (( $+functions[compdef] )); then
  compdef _git-review git-review git-rv
fi
