import { command } from "../../command.ts";

export const skill = command({
  name: "skill",
  summary: "Print instructions for a coding agent, as a SKILL.md",
  description: "Save it as `git-review/SKILL.md` in the folder where your agent keeps its skills.",
  examples: ["git review skill > .claude/skills/git-review/SKILL.md"],
  options: {},
  async run(_, console) {
    const { readSkill } = await import("../../../../actions/skill.ts");
    console.print(readSkill(), ({ text }) => [text.trimEnd()]);
  },
});
