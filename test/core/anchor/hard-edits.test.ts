import { test } from "uvu";
import * as assert from "uvu/assert";
import { placer } from "../../support/reanchor.ts";
import { source } from "../../support/sandbox.ts";

/**
 * Plays a case that is written as a diff without a header. `«1` marks the lines of a note in the old version, and
 * `»1` those that it must be on in the new one; `§1` is both. A note with no `»` must get no place.
 * A line `=== NAME` starts another file.
 */
function play(diff: string, known?) {
  const sides = ["-", "+"].map((sign) => {
    const [files, places] = [{ a: source(3) }, {}];
    let path = "a";
    for (const row of diff.split("\n").slice(1)) {
      if (row.startsWith("===")) files[(path = row.slice(4))] = "";
      else if (row === "" || row[0] === " " || row[0] === sign) {
        files[path] += `${row.slice(1).replace(/ *[«»§]\d/g, "")}\n`;
        const end = files[path].split("\n").length - 1;
        for (const [, id] of row.matchAll(sign === "-" ? /[«§](\d)/g : /[»§](\d)/g))
          places[id!] = { path, start: places[id!]?.start ?? end, end };
      }
    }
    files.a += source(3, 1);
    return { files, places };
  });
  const [before, after] = sides as [(typeof sides)[0], (typeof sides)[0]];
  const place = placer(before.files, after.files, known);
  const name = (it) => (it ? `${it.path}:${it.start}-${it.end}` : "no place");
  const ids = Object.keys(before.places);
  assert.ok(ids.length > 0);
  assert.equal(
    ids.map((id) => `${id} ${name(place(before.places[id]).current)}`),
    ids.map((id) => `${id} ${name(after.places[id])}`),
  );
}

const CASES = {
  "short lines that were swapped keep their notes": `
-import sys «1
-import os «2
+import os »2
+import sys »1`,

  "a line that was moved down its block beats the look-alike in its place": `
 def start(self):
     self.reset()
-    self.rx = 0 «1
+    self.tx = 0
     self.open_port(DEFAULT_PORT)
     self.announce("ready")
+    self.rx = 0 »1`,

  "a line that went to another file beats the look-alike in its place": `
 const PORT = readPort(environment);
-export const MAX_UPLOAD_SIZE = megabytes(limits.body); «1
+export const MIN_UPLOAD_SIZE = megabytes(limits.body);
 listen(PORT, handler);
=== b
 import { megabytes } from "./units";
+export const MAX_UPLOAD_SIZE = megabytes(limits.body); »1`,

  "a new number in place beats the old text in a new file": `
   "name": "storefront",
-  "minimumRuntimeVersion": "1.0.0", «1
+  "minimumRuntimeVersion": "1.1.0", »1
   "private": true,
=== b
+  "name": "warehouse",
+  "minimumRuntimeVersion": "1.0.0",`,

  "another dependency does not take the note of a removed one, and a new version does": `
 "dependencies": {
   "chalk": "^5.3.0",
-  "@types/lodash": "^4.17.21", «1
+  "@types/express": "^4.17.2",
   "minimist": "^1.2.8",
-  "semver": "^6.0.0", «2
+  "semver": "^7.5.4", »2
   "yaml": "^2.3.4",
-  "left-pad": "^1.3.0", «3
+  "right-trim": "^1.3.0",
   "zod": "^3.22.0"
 }`,

  "nor does another module or requirement": `
 require (
 	github.com/spf13/cobra v1.8.0
-	github.com/pkg/errors v0.9.1 «1
+	github.com/pkg/browser v0.2.1
 	golang.org/x/sync v0.5.0
 )
 import collections
-import tempfile «2
+import textwrap
 import typing
 from app.models import Account
-from app.views import render_page «3
+from app.tasks import send_page
 from app.urls import routes`,

  "another row of a table does not take the note of a removed one, and a corrected row does": `
 cases := []testCase{
 	{name: "empty", input: "", want: 0},
-	{name: "negative", input: "-4", want: -4}, «1
+	{name: "hexadecimal", input: "0x10", want: 16},
 	{name: "spaces", input: " 7 ", want: 7},
-	{name: "overflow", input: "1e99", want: 0}, «2
+	{name: "overflow", input: "1e99", want: -1}, »2
 	{name: "zero", input: "0", want: 0},
 }`,

  "a new test does not take the notes of a removed one": `
 test("trims the title", () => {
   const page = render({ title: " Home " });
   expect(page.title).toBe("Home");
 });
 
-test("rejects a missing author", () => { «1 «4
-  const page = render({ author: null }); «2 «4
-  expect(page.errors).toHaveLength(1); «3 «4
-}); «4 «5
+test("links to the next chapter", () => {
+  const page = render({ chapter: 3 });
+  expect(page.links).toContain("/4");
+});
 
 test("escapes the body", () => {
   const page = render({ body: "<b>" });
   expect(page.body).toBe("&lt;b&gt;");
 });`,

  "nor in a language without brackets": `
 def test_empty_cart():
     cart = Cart()
     assert cart.total() == 0
 
-def test_discount(): «1
-    cart = Cart() «2
-    cart.apply_coupon("TEN") «3
-    assert cart.total() == 90 «4
+def test_shipping():
+    cart = Cart()
+    cart.ship_to("NO")
+    assert cart.total() == 15
 
 def test_currency():
     cart = Cart()
     assert cart.currency == "EUR"`,

  "a test that was renamed keeps its notes": `
 test("trims the title", () => {
   expect(render({ title: " Home " }).title).toBe("Home");
 });
-test("works", () => { «1
+test("rejects a missing author", () => { »1
   const page = render({ author: null });
-  expect(page.errors).toHaveLength(1); «2
+  expect(page.errors).toEqual(["author"]); »2
 });`,

  "sorted keys stay under their parents": `
-web:
-  replicas: 2 «1
-  enabled: true «2
-api:
-  replicas: 2 «3
-  enabled: true «4
+api:
+  enabled: true »4
+  replicas: 2 »3
+web:
+  enabled: true »2
+  replicas: 2 »1`,

  "a key that was removed does not go to the same key under another parent": `
 web:
   image: nginx
-  restart: always «1
-database:
-  restart: always «2
-  image: postgres
+database:
+  image: postgres
+  restart: always »2`,

  "a closing bracket stays with its block": `
 function save(order) {
   if (order.isDirty) {
     store.write(order);
+  } »1
+  if (order.isPaid) {
+    mailer.sendReceipt(order.customer);
   } «1
 } §2
 function load(id) {
-  if (cache.has(id)) {
-    return cache.get(id);
-  } «3
+  for (const shard of shards) {
+    shard.connect();
+  }
   return store.read(id);
 }`,

  "a block that gets a new one around it keeps its own end": `
 function save(order) {
-  if (order.isDirty) {
-    store.write(order);
-  } «1
+  try {
+    if (order.isDirty) {
+      store.write(order);
+    } »1
+  } finally {
+    unlock();
+  }
 }`,

  "a signature stays with its own text when an overload takes its body": `
 class Reader {
-  public Model read(String path) { «1
+  public Model read(String path, Charset charset) {
     Stream stream = open(path);
     return parse(stream);
   }
+
+  public Model read(String path) { »1
+    return read(path, UTF_8);
+  }
 }`,

  "an edited line keeps its note when a copy of its function is added below": `
 def export_csv(rows):
     handle = open_target(settings)
-    handle.write(encode(rows)) «1
+    handle.write(encode(rows, strict=True)) »1
     handle.close() §2
+
+def export_backup(rows):
+    handle = open_target(settings)
+    handle.write(encode(rows))
+    handle.close()`,

  "an unchanged line keeps its note when a copy is added below": `
-def export(rows):
+def export_csv(rows, dialect):
     handle = open_target(settings) §1
     handle.close() §2
+
+def backup(tables):
+    handle = open_target(settings)
+    handle.close()`,

  "a block keeps its rewritten head, and gains its new branch": `
 function total(items) {
-  for (let i = 0; i < items.length; i++) { «1 «2
-    sum += items[i].price; «2 «3
+  for (const item of items) { »1 »2
+    sum += item.price; »2 »3
   } §2
-  if (sum > limit) { «4
+  if (exceedsBudget(sum)) { »4
     warnAboutBudget(customer); §4
+  } else { »4
+    approve(order); »4
+    notify(accounting); »4
   } §4
   return sum;
 }`,

  "a statement that was edited and wrapped is noted whole": `
 prepare(build);
-task.dependsOn(EXPAND_ARCHIVE_TASK); «1
+task.dependsOn( »1
+    Plugins.CLEAN + capitalize(RUN_TASK), »1
+    Plugins.VERIFY, »1
+    EXPAND_ARCHIVE_TASK); »1
 finish(build);
-const names = users.filter(isActive).map(nameOf); «2
+const names = users »2
+  .filter(isActive) »2
+  .filter((user) => !user.isLocked) »2
+  .map(nameOf) »2
+  .sort(); »2
 print(names);`,

  "the fix that was asked for keeps the note": `
 def load(path):
     check_access(path)
-    d = {} «1
+    settings_by_name = {} »1
     log.debug("loading %s", path)
-    f = open(path) «2
-    parse(f, d) «3
+    with open(path) as f: »2
+        parse(f, settings_by_name) »3
     log.debug("loaded")
-    n = 0 «4
+    attempts = 0 »4
     log.debug("starting")
-    flush() «5
+    with lock:
+        flush() »5
     log.debug("flushed")
-    for i in range(len(xs)): «6
-        emit(xs[i]) «7
+    for x in xs: »6
+        emit(x) »7
     log.debug("done")`,

  "a rename among lines of the same pattern keeps the note": `
 function layOut(box) {
   const left = box.x;
-  const w = box.width; «1
+  const available = box.width; »1
   const top = box.y;
-  let t = 0; «2
+  let elapsed = 0; »2
   let frames = 1;
-  draw(left, top, w, t);
+  draw(left, top, available, elapsed);
 }`,

  "copies that were merged into a new helper all go there": `
 function create(request) {
-  const token = request.headers.get("authorization"); «1
-  if (!token) throw new Unauthorized(); «2
+  requireToken(request);
   return insert(request.body);
 }
 function remove(request) {
-  const token = request.headers.get("authorization"); «3
-  if (!token) throw new Unauthorized(); «4
+  requireToken(request);
   return drop(request.params.id);
 }
+function requireToken(request) {
+  const token = request.headers.get("authorization"); »1 »3
+  if (!token) throw new Unauthorized(); »2 »4
+}`,

  "and so do copies with other names, to a helper in another file": `
 def import_users(path):
-    users = json.loads(read_text(path)) «1
-    users.sort(key=creation_time) «2
+    users = load_sorted(path)
     register_all(users)
 def import_teams(path):
-    teams = json.loads(read_text(path)) «3
-    teams.sort(key=creation_time) «4
+    teams = load_sorted(path)
     announce_all(teams)
=== b
+def load_sorted(path):
+    records = json.loads(read_text(path)) »1 »3
+    records.sort(key=creation_time) »2 »4
+    return records`,

  "a helper that was there before takes none, even if it is edited too": `
 function create(request) {
-  const token = request.headers.get("authorization"); «1
-  if (!token) throw new Unauthorized(); «2
+  requireToken(request);
   return insert(request.body);
 }
-function requireToken(request) {
+function requireToken(request, scope) {
+  if (scope) {
     const token = request.headers.get("authorization"); §3
     if (!token) throw new Unauthorized();
+  }
 }`,

  "nor does a twin in the other branch, when a name that both use was changed": `
 def flush():
-    if not buf:
+    if not pending_lines:
         return
-    if buf[0].strip() == MARK:
-        parts.append((indent or 0, True, NEWLINE.join(buf[1:]))) «1
+    if pending_lines[0].strip() == MARK:
+        parts.append((indent or 0, True, NEWLINE.join(pending_lines[1:]))) »1
     else:
-        parts.append((indent or 0, False, SPACE.join(buf))) «2
-    del buf[:] «3
+        pass
+    del pending_lines[:] »3`,

  "nor one that was edited where it stands": `
 function fix(fixer, node) {
-  // Remove the opening brackets
-  fixer.removeRange([node.range[0], node.right.range[0]]); «1
   check(node);
-  // Remove the closing brackets
-  fixer.removeRange([node.right.range[1], node.range[1]]); «2
+  // Remove the closing brackets too
+  editor.removeRange([node.right.range[1], node.range[1]]); »2
 }`,

  "a new copy of a neighbour does not keep the note of a function that went to another file": `
-def measure(rows):
-    widths = {}
-    for row in rows: «1
-        widths.update(enumerate(map(len, row)))
-    return widths
+def padded_rows(rows, count):
+    for row in rows:
+        yield row + [""] * (count - len(row))
 
 def each_row(rows, count):
     for row in rows: §2
         yield row + [""] * (count - len(row))
=== b
+def measure(rows):
+    widths = {}
+    for row in rows: »1
+        widths.update(enumerate(map(len, row)))
+    return widths`,

  "nor of one that was removed": `
 import tables
 
-def measure(rows):
-    for row in rows: «1
-        widths.update(enumerate(map(len, row)))
+def padded_rows(rows, count):
+    for row in rows:
+        yield row + [""] * (count - len(row))
 
 def each_row(rows, count):
     for row in rows:
         yield row + [""] * (count - len(row))`,

  "a repeated line that moves with its neighbours does not stay with the twin under its head": `
 start(path) {
-  const scope = scopeOf(path.node);
-  stack.push({ «1
-    strict: scope.isStrict,
-  });
   stack.push({ §2
     valid: true,
   });
 }
 finish(path) {
   report(path.node, stack.pop());
+  const scope = scopeOf(path.node);
+  stack.push({ »1
+    strict: scope.isStrict,
+  });
 }`,

  "lines that moved as they were keep the brackets at their end": `
 function lock(file) {
   acquire(file, () => {
     remember(file);
-    release(file, { force: true }); «1
-  }); «1
-} «1
+  });
+}
 function unlock(file) {
   forget(file, options);
   retry(file, () => {
+    release(file, { force: true }); »1
+  }); »1
+} »1`,

  "a rename that one line shows counts in another, which changed in more ways": `
 flush_paragraph()
-rv = [] «1
-for indent, raw, text in parts:
-    rv.append(wrapper.fill(text))
-return SEPARATOR.join(rv) «2
+paragraphs: list[str] = [] »1
+for part in parts:
+    render = keep if part.raw else wrapper.fill
+    paragraphs.append(render(part.text))
+return SEPARATOR.join(paragraphs) »2`,

  "a fix keeps its note when the next line was rewritten too": `
 check_access(path)
-n = 0 «1
-queue.clear() «2
+attempts = 0 »1
+deadline = now() + TIMEOUT
 log.debug("starting")`,

  "an edit between unchanged neighbours keeps its note, however like the lines around it are": `
 if (typeA !== typeB) {
-  let padA = gutter + width - lengthA; «1
+  let padA = margin + width - lengthA; »1
   let padB = gutter + width - lengthB;
 }`,

  "a long line of which only the key is left is other code": `
 docs: {
-  description: "Require a loop to move its counter in the right direction", «1
+  description: setting.description,
   recommended: true,
 }`,

  "code that moved and had its names changed is followed": `
-def total(items): «1
-    s = 0 «2
-    for i in items: «3
-        s += i.price * i.count «4
-    return round(s, 2) «5
 def greet(name):
     print("Hello", name)
     print("Welcome back")
 def leave(name):
     print("Goodbye", name)
     print("Come again")
+def order_total(lines): »1
+    amount = 0 »2
+    for line in lines: »3
+        amount += line.price * line.count »4
+    return round(amount, 2) »5`,

  "also to another file, with no line as it was": `
-func sum(xs []Item) int { «3
-	t := 0 «1 «3
-	for _, x := range xs { «3
-		t += x.Price * x.Count «2 «3
-	} «3
-	return t «3
-} «3
=== b
 package billing
+func Total(items []Item) int { »3
+	amount := 0 »1 »3
+	for _, item := range items { »3
+		amount += item.Price * item.Count »2 »3
+	} »3
+	return amount »3
+} »3`,

  "a sentence that was reworded and rewrapped keeps its note, and one that was replaced does not": `
 # Caching
 
-The cache is dropped whenever the settings change on disk, so the «1
-first request after an edit is slow. «1
+The cache is dropped whenever the user's settings »1
+change on disk, so the first request after »1
+an edit is slower. »1
 
 # Limits
 
-The server accepts uploads of up to ten megabytes. «2
+The name of a project must start with a letter.
 
 - Install the package from the registry.
-- Run the migrations of the database. «3
+- Open the dashboard in the browser.
 - Restart the workers.`,

  "among rewritten lines, a close edit keeps its note and a loose likeness does not": `
-const total = price * count + shipping; «1
-audit.record(order);
+flushQueue();
+const total = price * count + postage; »1
+metrics.tick();
 startServer(port);
 awaitShutdown(signal);
-const weight = grams * count + packaging; «2
-ledger.close(day);
+drainSockets();
+const label = count > limit ? warning : notice;
+tracer.stop();`,
};

for (const [name, diff] of Object.entries(CASES)) test(name, () => play(diff));

test("with the quoted lines alone, the next paragraph does not take the note of a removed one", () => {
  const diff = `
 // Patterns for each encoding
 
-// Makes the base64 pattern of an exact length «1
-const base64 = (length) => exactly(STANDARD, length);
-
 // Makes the base64url pattern of an exact length
 const base64url = (length) => exactly(URL_SAFE, length);
 
 export const patterns = { base64url };
-export const limit = megabytes(10); «2
+export const limit = megabytes(25); »2`;
  play(diff, "quote");
});

test.run();
