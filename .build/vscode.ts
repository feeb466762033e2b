// The VS Code extension as a .vsix: a zip of its files and two that describe them. The usual packer
// would add hundreds of packages to every install from source, and seconds to every build.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { strToU8, zipSync } from "fflate";
import { manifest } from "../lib/frontends/vscode/manifest.ts";
import { packageVersion } from "../lib/io/package-files.ts";
import { VSIX } from "../lib/io/vscode/identity.ts";
import { licencesOf } from "./licences.ts";

const SOURCE = "lib/frontends/vscode";
const XML = '<?xml version="1.0" encoding="utf-8"?>\n';

const CONTENT_TYPES = `${XML}<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".cjs" ContentType="application/javascript"/>
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".md" ContentType="text/markdown"/>
  <Default Extension=".txt" ContentType="text/plain"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
`;

function vsixManifest(about: ReturnType<typeof manifest>): string {
  return `${XML}<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${about.name}" Version="${about.version}" Publisher="${about.publisher}"/>
    <DisplayName>${about.displayName}</DisplayName>
    <Description xml:space="preserve">${about.description}</Description>
    <Properties>
      <Property Id="Microsoft.VisualStudio.Code.Engine" Value="${about.engines.vscode}"/>
      <Property Id="Microsoft.VisualStudio.Code.ExtensionKind" Value="${about.extensionKind.join()}"/>
    </Properties>
    <License>extension/LICENSE.txt</License>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/>
    <Asset Type="Microsoft.VisualStudio.Services.Content.Details" Path="extension/README.md" Addressable="true"/>
    <Asset Type="Microsoft.VisualStudio.Services.Content.License" Path="extension/LICENSE.txt" Addressable="true"/>
  </Assets>
</PackageManifest>
`;
}

export async function packExtension(): Promise<void> {
  const { outputFiles, metafile } = await build({
    entryPoints: [`${SOURCE}/extension.ts`],
    bundle: true,
    minify: true,
    platform: "node",
    target: "node20",
    format: "cjs",
    external: ["vscode"],
    // Only what finds this package's own files uses it, and the extension calls none of that.
    define: { "import.meta.url": "undefined" },
    legalComments: "none",
    metafile: true,
    write: false,
    logLevel: "warning",
  });
  const about = manifest(packageVersion());
  const files = {
    "[Content_Types].xml": CONTENT_TYPES,
    "extension.vsixmanifest": vsixManifest(about),
    "extension/package.json": JSON.stringify(about, null, 2),
    "extension/extension.cjs": outputFiles[0]?.text ?? "",
    "extension/README.md": readFileSync(`${SOURCE}/README.md`, "utf8"),
    "extension/LICENSE.txt": readFileSync("LICENSE", "utf8"),
    "extension/licenses.txt": licencesOf(metafile),
  };
  const entries = Object.entries(files).map(([name, text]) => [name, strToU8(text)]);
  // With a fixed time, the same source gives the same bytes.
  const zip = zipSync(Object.fromEntries(entries), { mtime: new Date(2000, 0, 1) });
  mkdirSync("dist", { recursive: true });
  writeFileSync(`dist/${VSIX}`, zip);
}
