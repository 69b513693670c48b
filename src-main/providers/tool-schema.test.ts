import { expect, test } from 'vitest';
import { portableSchema } from './tool-schema.ts';

const text = { type: 'string' };

test('references are written out, and a cycle ends', () => {
  const node = { type: 'object', properties: { next: { $ref: '#/$defs/node' } } };
  const schema = { $defs: { node }, properties: { head: { $ref: '#/$defs/node', description: 'First' } } };
  expect(portableSchema(schema)).toEqual({
    type: 'object',
    properties: { head: { type: 'object', description: 'First', properties: { next: {} } } },
  });
});

test('alternatives at the root become one object', () => {
  const oneOf = [{ properties: { a: text }, required: ['a'] }, { properties: { b: { oneOf: [text] } } }];
  expect(portableSchema({ oneOf, allOf: [{ properties: { c: text }, required: ['c'] }] })).toEqual({
    type: 'object',
    properties: { a: text, b: { anyOf: [text] }, c: text },
    required: ['c'],
  });
});

test('properties and values that are named like keywords stay', () => {
  const properties = { definitions: text, oneOf: { default: { $ref: 'kept' } } };
  expect(portableSchema({ properties }).properties).toEqual(properties);
});

test('references that double at each level stay small', () => {
  const level = (index) => ({ anyOf: [0, 1].map(() => ({ $ref: `#/$defs/${index + 1}` })) });
  const $defs = Array.from({ length: 40 }, (_, index) => level(index));
  expect(JSON.stringify(portableSchema({ $defs, properties: { a: level(0) } })).length).toBeLessThan(10_000);
});
