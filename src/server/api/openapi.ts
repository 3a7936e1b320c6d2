import type { Hono, MiddlewareHandler } from "hono";
import { z } from "zod";
import type { ApiEnv } from "./api.ts";
import { flag } from "./input.ts";

export interface RouteDescription {
  /** The operation's id, from which a generated client takes its method's name. */
  readonly id: string;
  readonly summary: string;
  /** The same schemas that the route parses its input with. */
  readonly query?: z.ZodObject;
  readonly headers?: z.ZodObject;
  readonly body?: z.ZodObject;
  /** What the JSON holds, or that by status where it is not always 200. */
  readonly gives: string | Readonly<Record<number, string>>;
}

const descriptions = new WeakMap<object, RouteDescription>();

/** Goes before a route's handler, and puts the route in the OpenAPI description. */
export function described(description: RouteDescription): MiddlewareHandler<ApiEnv> {
  const marker: MiddlewareHandler<ApiEnv> = (_, next) => next();
  descriptions.set(marker, description);
  return marker;
}

function jsonSchemaOf(schema: z.ZodObject): z.core.JSONSchema.JSONSchema {
  const { $schema: _, ...json } = z.toJSONSchema(schema, {
    io: "input",
    // It is text in the query, but a generated client should take a boolean.
    override: ({ zodSchema, jsonSchema }) => {
      if (zodSchema instanceof z.ZodDefault || zodSchema instanceof z.ZodOptional) {
        if (zodSchema.unwrap() === flag) jsonSchema.type = "boolean";
      }
    },
  });
  return json;
}

function parametersOf(schema: z.ZodObject | undefined, place: "query" | "header"): object[] {
  if (!schema) return [];
  const { properties = {}, required = [] } = jsonSchemaOf(schema);
  return Object.entries(properties).map(([name, property]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema: property,
  }));
}

function json(schema: object): object {
  return { "application/json": { schema } };
}

function operationOf(path: string, { id, summary, query, headers, body, gives }: RouteDescription): object {
  const inPath = [...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const successes = Object.entries(typeof gives === "string" ? { 200: gives } : gives).map(
    ([status, description]) => [status, { description, content: json({ type: "object" }) }] as const,
  );
  return {
    operationId: id,
    summary,
    parameters: [...inPath, ...parametersOf(query, "query"), ...parametersOf(headers, "header")],
    requestBody: body && { required: !body.safeParse({}).success, content: json(jsonSchemaOf(body)) },
    responses: { ...Object.fromEntries(successes), default: { $ref: "#/components/responses/Error" } },
  };
}

const ERROR_RESPONSE = {
  description:
    "400 for a wrong parameter or an action that no longer applies, 401 for no valid token, 403 for too small a scope, 404 for an unknown name, 413 for a body over 64 KB, and 503 while the store does not answer.",
  content: json({ type: "object", properties: { error: { type: "string" } }, required: ["error"] }),
};

export function openApiOf({ routes }: Hono<ApiEnv>, version: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const { path, method, handler } of routes) {
    const description = descriptions.get(handler);
    if (!description) continue;
    (paths[path.replaceAll(/:(\w+)/g, "{$1}")] ??= {})[method.toLowerCase()] = operationOf(path, description);
  }
  return {
    openapi: "3.1.0",
    info: {
      title: "contractd",
      version,
      description: "docs/http.md in the package has each response's fields.",
    },
    // Relative to this document, so that it also holds behind a proxy with a path.
    servers: [{ url: "." }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: { Error: ERROR_RESPONSE },
    },
  };
}
