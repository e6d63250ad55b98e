// The JavaScript half of the game. It uses only what browsers and Node both have.

const encode = (text) => new TextEncoder().encode(text);
const decode = (bytes) => new TextDecoder().decode(bytes);

// `root` is the URL of the content folder, and `paths` are the files in it.
export async function start(wasm, root, paths) {
  const game = (await WebAssembly.instantiate(wasm)).instance.exports;

  // The memory may move when the mailbox grows, so it is looked up afterwards.
  function mailbox(length) {
    const address = game.mailbox(length) >>> 0;
    return new Uint8Array(game.memory.buffer, address, length);
  }

  function give(bytes, call) {
    mailbox(bytes.length).set(bytes);
    const error = decode(mailbox(call() ?? 0));
    if (error) throw new Error(error);
  }

  async function download(path) {
    let [status, body] = [0, []];
    try {
      const response = await fetch(new URL(path.split("/").map(encodeURIComponent).join("/"), root));
      [status, body] = [response.status, new Uint8Array(await response.arrayBuffer())];
    } catch {
      // The game hears of it as status 0.
    }
    const name = encode(path);
    const mail = mailbox(name.length + body.length);
    mail.set(name);
    mail.set(body, name.length);
    game.answer(name.length, status);
  }

  give(encode(paths.join("\n")), game.announce);
  return {
    frame(milliseconds) {
      const shown = decode(mailbox(game.frame(milliseconds)));
      decode(mailbox(game.requests())).split("\n").filter(Boolean).forEach(download);
      return shown;
    },
    addMod: (archive) => give(archive, game.add_mod),
    save: () => mailbox(game.save()).slice(),
    restore: (save) => give(save, game.restore),
  };
}
