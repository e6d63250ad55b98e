// The JavaScript half of the game. It uses only what browsers and Node both have.

/**
 * What `src/lib.rs` exports. Data passes through the mailbox, and most results are the length of what is left there.
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} mailbox
 * @property {() => void} announce
 * @property {(nameLength: number, status: number) => void} answer
 * @property {(milliseconds: number) => number} frame
 * @property {() => number} requests
 * @property {() => number} add_mod
 * @property {() => number} save
 * @property {() => number} restore
 */

/** @param {string} text */
const encode = (text) => new TextEncoder().encode(text);
/** @param {Uint8Array} bytes */
const decode = (bytes) => new TextDecoder().decode(bytes);

/**
 * @param {BufferSource} wasm
 * @param {string | URL} root The content folder.
 * @param {string[]} paths The files in it.
 */
export async function start(wasm, root, paths) {
  const game = /** @type {Exports} */ ((await WebAssembly.instantiate(wasm)).instance.exports);

  /**
   * The memory may move when the mailbox grows, so it is looked up afterwards.
   * @param {number} length
   */
  function mailbox(length) {
    const address = game.mailbox(length) >>> 0;
    return new Uint8Array(game.memory.buffer, address, length);
  }

  /**
   * @param {Uint8Array} bytes
   * @param {() => number | void} call
   */
  function give(bytes, call) {
    mailbox(bytes.length).set(bytes);
    const error = decode(mailbox(call() ?? 0));
    if (error) throw new Error(error);
  }

  /** @param {string} path */
  async function download(path) {
    let [status, body] = [0, new Uint8Array()];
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
    /** @param {number} milliseconds */
    frame(milliseconds) {
      const shown = decode(mailbox(game.frame(milliseconds)));
      decode(mailbox(game.requests())).split("\n").filter(Boolean).forEach(download);
      return shown;
    },
    /** @param {Uint8Array} archive */
    addMod: (archive) => give(archive, game.add_mod),
    save: () => mailbox(game.save()).slice(),
    /** @param {Uint8Array} save */
    restore: (save) => give(save, game.restore),
  };
}
