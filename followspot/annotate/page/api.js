// Calls to the server. Addresses are relative, so each carries the token in the page's own.

const HELD_PICTURES = 12;
const pictures = new Map();

async function call(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const response = await fetch(`api/${path}`, body && { ...post, body: JSON.stringify(body) }).catch(() => {
    throw new Error("followspot has stopped. Start it again to go on from here.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function json(path, body) {
  return (await call(path, body)).json();
}

export function picture(frame, shrink) {
  const path = `picture/${frame}/${shrink}`;
  let promise = pictures.get(path);
  if (!promise) {
    promise = call(path).then((response) => response.blob()).then(createImageBitmap);
    promise.catch(() => pictures.delete(path));
  }
  pictures.delete(path); // a Map keeps its order, so the first is the one unused for longest
  pictures.set(path, promise);
  if (pictures.size > HELD_PICTURES) pictures.delete(pictures.keys().next().value);
  return promise;
}
