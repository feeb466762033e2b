/** What VS Code knows the extension by. */
export const EXTENSION = { publisher: "git-review", name: "git-review" };

export const EXTENSION_ID = `${EXTENSION.publisher}.${EXTENSION.name}`;

/** Its file in `dist`. */
export const VSIX = "git-review.vsix";
