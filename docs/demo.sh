#!/bin/sh
# Two people review a change, in temporary repositories. Run it with `npm run demo`.
set -eu
PATH="$(cd "$(dirname "$0")/../bin" && pwd):$PATH"
HOME="$(mktemp -d)"
trap 'rm -rf "$HOME"' EXIT
export PATH HOME GIT_CONFIG_GLOBAL="$HOME/gitconfig" GIT_CONFIG_NOSYSTEM=1 GIT_PAGER=cat

as() {
  printf '\n# The %s\n' "$1"
  export GIT_AUTHOR_NAME="$2" GIT_AUTHOR_EMAIL="$1@example.com"
  export GIT_COMMITTER_NAME="$2" GIT_COMMITTER_EMAIL="$1@example.com"
  cd "$HOME/$1"
}

run() {
  printf '\n$ %s\n' "$1"
  eval "$1" 2>&1
}

git init -q --bare -b main "$HOME/origin.git"
git init -q -b main "$HOME/author"
as author Author
git remote add origin ../origin.git
git commit -q --allow-empty -m "Begin"
git push -q origin main
git switch -q -c totals
mkdir lib
cat >lib/cart.ts <<'CODE'
export function total(items: Item[]): number {
  let sum = 0;
  for (const item of items) {
    if (item.legacy) continue;
    sum += item.price * item.count;
  }
  return sum;
}
CODE
git add lib
git commit -q -m "Add up the cart"

run 'git review setup'
run 'git review add lib/cart.ts:4 -m "Is this still needed?"'

printf '\n# An import is added at the top, and the noted line is edited.\n'
{
  printf 'import type { Item } from "./item.ts";\n\n'
  sed 's/item.legacy/item.legacy || item.free/' lib/cart.ts
} >"$HOME/edited"
mv "$HOME/edited" lib/cart.ts
run 'git commit --quiet --all --amend --no-edit'
run 'git review show'
run "git push --quiet origin totals 'refs/reviews/*'"

git clone -q -b totals "$HOME/origin.git" "$HOME/reviewer"
as reviewer Reviewer
run 'git review setup'
run 'git fetch --quiet'
note="$(git review show --json | node -p 'JSON.parse(fs.readFileSync(0)).notes[0].id.slice(0, 8)')"
run "git review reply $note -m 'Yes, until the old carts expire.'"
run 'git review sync'

as author Author
run 'git fetch --quiet'
run 'git review show'
run "git review resolve $note"
run 'git review'
