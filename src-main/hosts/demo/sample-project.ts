export const BUGGY_LINE = '  return items.reduce((sum, item) => sum + item.price, 0);';
export const FIXED_LINE = '  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);';
export const TEST_COMMAND = 'node --test';

/** A small project with one failing test. */
export const SAMPLE_PROJECT = {
  'README.md': "# Corner shop\n\nA scratch project for Cass's demo. Run its tests with `node --test`.\n",
  'package.json': `${JSON.stringify({ name: 'corner-shop', type: 'module', scripts: { test: TEST_COMMAND } }, null, 2)}\n`,
  'src/cart.js': `// Prices are in cents.
const SHIPPING = 495;
const FREE_SHIPPING_FROM = 5000;

export function subtotal(items) {
${BUGGY_LINE}
}

export function total(items) {
  const goods = subtotal(items);
  return goods >= FREE_SHIPPING_FROM ? goods : goods + SHIPPING;
}
`,
  'test/cart.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { subtotal, total } from '../src/cart.js';

test('a small order pays for shipping', () => {
  assert.equal(total([{ name: 'Tea', price: 450, quantity: 1 }]), 945);
});

test('the subtotal counts quantities', () => {
  assert.equal(subtotal([{ name: 'Mug', price: 1200, quantity: 3 }]), 3600);
});
`,
};
