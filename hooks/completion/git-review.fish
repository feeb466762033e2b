# Completes `git review` and `git rv` in fish. To install it:
#   mkdir -p ~/.config/fish/conf.d
#   git review completion fish > ~/.config/fish/conf.d/git-review.fish

function __git_review_complete
    set -l replies (command git-rv complete -- fish (commandline -cp | string collect) 2>/dev/null)
    string join \n -- $replies[2..-1]
    if contains -- "$replies[1]" files directories
        # A command that fish does not know gets files.
        complete -C "__git_review_files "(commandline -ct | string collect)
    end
end

# The condition comes with fish's own completion of git.
complete -c git -f -k -n '__fish_git_using_command review rv' -a '(__git_review_complete)'
complete -c git-review -f -k -a '(__git_review_complete)'
complete -c git-rv -f -k -a '(__git_review_complete)'
