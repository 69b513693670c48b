import * as z from 'zod';

/** Main validates `input`. `Output` exists only as a type, since views trust main. */
export interface RequestSpec<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input;
  output?: () => Output;
}

interface RequestBuilder<Input extends z.ZodType> extends RequestSpec<Input, void> {
  returns<Output>(): RequestSpec<Input, Output>;
}

export function request<Shape extends z.ZodRawShape>(shape: Shape): RequestBuilder<z.ZodObject<Shape>> {
  const input = z.object(shape);
  return { input, returns: () => ({ input }) };
}

/** A chat's id. It names a file, so it is checked at the door. */
export const chat = z.string().regex(/^[\w-]{1,64}$/);
/** A project's real path. */
export const project = z.string().min(1);
export const blob = z.string().regex(/^[\da-f]{64}$/);
