// Requests to the server. Paths are relative, so that a proxy can serve the pages under a prefix.

let token = "";

/** @param {string} value */
export function setToken(value) {
  token = value;
}

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if the server did not answer.
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

const noAnswer = () => new ApiError("the server does not answer; what you typed is kept in this browser", 0);

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 */
export async function send(method, path, body, signal) {
  const options = { method, signal, body: JSON.stringify(body), headers: { Authorization: `Bearer ${token}` } };
  const response = await fetch(`api/${path}`, options).catch(() => Promise.reject(noAnswer()));
  if (response.ok) return response;
  const reply = await response.json().catch(() => ({}));
  throw new ApiError(reply.error ?? `the server answered with status ${response.status}`, response.status);
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export const request = async (method, path, body) => (await send(method, path, body)).json();

/**
 * Yields the server-sent events of a job until it is done. `EventSource` cannot send a body or a token.
 * @param {string} path
 * @param {object} body
 * @param {AbortSignal} signal Aborting it cancels the job on the server too.
 * @returns {AsyncGenerator<{name: string, data: any}>}
 */
export async function* events(path, body, signal) {
  const response = await send("POST", path, body, signal);
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) throw noAnswer();
    const blocks = (pending + chunk.value).split("\n\n");
    pending = blocks.pop() ?? "";
    for (const block of blocks) {
      const [, name, json] = /^event: (\w+)\ndata: (.*)$/s.exec(block) ?? [];
      if (!name || !json) continue;
      signal.throwIfAborted();
      const data = JSON.parse(json);
      if (name === "done") return;
      if (name === "error") throw new ApiError(data.message, 400);
      yield { name, data };
    }
  }
}
