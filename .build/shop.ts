// The review that the pictures show.
import { emptyRepo } from "../test/support/sandbox.ts";

const BEFORE = `import { taxRate } from "./tax.ts";

export interface Item {
  name: string;
  price: number;
  quantity: number;
}

export function subtotal(items: Item[]): number {
  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);
}

/** What the customer pays, in cents. */
export function total(items: Item[], country: string): number {
  const net = subtotal(items);
  return Math.round(net * (1 + taxRate(country)));
}
`;

export function shop() {
  const repo = emptyRepo()
    .write("lib/cart/cart.ts", BEFORE)
    .write("lib/cart/tax.ts", "export const taxRate = (country: string) => 0.2;\n")
    .write("docs/pricing.md", "# Pricing\n")
    .commit("Add the cart");
  repo.sh("git switch -q -c coupons");
  repo
    .edit("lib/cart/cart.ts", (text) =>
      text
        .replace("country: string)", "country: string, coupon?: Coupon)")
        .replace(
          "  const net = subtotal(items);",
          "  const discount = coupon?.cents ?? 0;\n  const net = subtotal(items) - discount;",
        ),
    )
    .write(
      "lib/cart/coupon.ts",
      "export interface Coupon {\n  code: string;\n  cents: number;\n  expires: Date;\n}\n",
    )
    .write("docs/pricing.md", "# Pricing\n\nA coupon comes off before tax.\n")
    .write("test/cart.test.ts", 'test("a coupon comes off before tax", () => {});\n')
    .commit("Take coupons");
  const reviewer = repo.at(".", {
    GIT_AUTHOR_NAME: "Reviewer",
    GIT_AUTHOR_EMAIL: "reviewer@example.com",
  });
  reviewer.sh("git review start --title 'Take coupons at checkout'; git review viewed docs");
  const id = reviewer.add(
    "lib/cart/cart.ts:16 --severity high --kind defect --suggest '  const net = Math.max(0, subtotal(items) - discount);'",
    "A coupon worth more than the cart makes the total negative.",
  );
  repo.sh(
    `git review reply ${id} --provenance agent --producer fixer -m 'Confirmed: a 500 cent coupon on a 300 cent cart gives -240.'`,
  );
  reviewer.add("lib/cart/coupon.ts:4 --kind question", "In which time zone?");
  return reviewer;
}
