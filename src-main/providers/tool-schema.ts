import { isObject, type JsonObject } from './json.ts';

/** References can multiply a schema without end, so only this many are written out. */
const MOST_REFERENCES = 200;
/** Keywords whose values are data, and keywords whose keys are names. */
const DATA = new Set(['const', 'default', 'enum', 'examples']);
const NAMED = new Set(['properties', 'patternProperties']);
const DROPPED = new Set(['$schema', '$id', '$ref', '$defs', 'definitions']);

/** A form that every provider takes: an object at the root, no references and no `oneOf`. */
export function portableSchema(root: JsonObject): JsonObject {
  let references = 0;

  function inline(node: unknown, open: string[]): unknown {
    if (Array.isArray(node)) return node.map((item) => inline(item, open));
    if (!isObject(node)) return node;
    const { $ref } = node;
    const follows = typeof $ref === 'string' && !open.includes($ref) && references++ < MOST_REFERENCES;
    const schema = { ...(follows && (inline(targetOf($ref, root), [...open, $ref]) as JsonObject)) };
    for (const [key, value] of Object.entries(node)) {
      if (DROPPED.has(key)) continue;
      if (DATA.has(key)) schema[key] = value;
      else if (NAMED.has(key) && isObject(value))
        schema[key] = Object.fromEntries(Object.entries(value).map(([name, of]) => [name, inline(of, open)]));
      else schema[key === 'oneOf' ? 'anyOf' : key] = inline(value, open);
    }
    return schema;
  }

  return objectRoot(inline(root, ['#']) as JsonObject);
}

function targetOf(reference: string, root: JsonObject): JsonObject {
  let target: unknown = root;
  for (const step of reference.split('/').slice(1))
    target = (target as JsonObject | undefined)?.[step.replaceAll('~1', '/').replaceAll('~0', '~')];
  return reference.startsWith('#/') && isObject(target) ? target : {};
}

/** Alternatives at the root become one object with the properties of all. */
function objectRoot({ anyOf, allOf, ...schema }: JsonObject): JsonObject {
  const parts = (list: unknown): JsonObject[] => (Array.isArray(list) ? list.filter(isObject) : []);
  const choices = new Map<string, unknown[]>();
  for (const { properties } of [schema, ...parts(allOf), ...parts(anyOf)])
    for (const [name, property] of Object.entries(isObject(properties) ? properties : {}))
      choices.set(name, [...(choices.get(name) ?? []), property]);

  const properties = Object.fromEntries(
    [...choices].map(([name, forms]) => [name, forms.length > 1 ? { anyOf: forms } : forms[0]]),
  );
  const required = [...new Set([schema, ...parts(allOf)].flatMap((part) => part.required ?? []))];
  return { ...schema, type: 'object', properties, ...(required.length > 0 && { required }) };
}
