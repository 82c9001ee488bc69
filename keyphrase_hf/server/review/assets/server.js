// Requests. A failure is thrown with a message for people, and page.js shows it.

const UNREACHABLE = "The server does not answer, so this was not done. Start keyphrase-hf serve again, and retry.";
let changes = Promise.resolve();

export async function call(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  const reply = await fetch(`api/${path}`, { method, headers, body: body && JSON.stringify(body) })
    .catch(() => Promise.reject(Error(UNREACHABLE)));
  const text = await reply.text();
  if (!reply.ok) throw Error(refusal(reply.status, text));
  return JSON.parse(text);
}

export const get = (path, query) => call("GET", query ? `${path}?${new URLSearchParams(query)}` : path);

/** Changes reach the server in the order in which they were made. */
export function inTurn(work) {
  const result = changes.then(work);
  changes = result.catch(() => {});
  return result;
}

/** Resolves to false if `signal` aborts it. Unlike fetch, this tells how far it has got. */
export function upload(path, file, signal, report) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `api/${path}`);
    request.upload.onprogress = event => report(event.loaded);
    request.onload = () => request.status < 300 ? resolve(true) : reject(Error(refusal(request.status, request.responseText)));
    request.onerror = () => reject(Error("It could not be sent. Is the server still running, and the file still there?"));
    request.onabort = () => resolve(false);
    signal.onabort = () => request.abort();
    request.send(file);
  });
}

function refusal(status, text) {
  try {
    return JSON.parse(text).detail;
  } catch {
    return `The server failed (${status}), so this was not done. Its log has the details.`;
  }
}
