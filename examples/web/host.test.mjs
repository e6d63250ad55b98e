// Plays the game against a local server: node host.test.mjs PATH/TO/web_game.wasm

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { start } from "./host.mjs";

const wasm = readFileSync(process.argv[2]);
const PATHS = ["art/sign.xnb", "levels/first.ron", "levels/second.json"];
const read = (path) => readFileSync(new URL(path, import.meta.url));

// `changes` has a text or a status for each file that the server shall answer otherwise.
async function open(context, changes = {}) {
  const served = [];
  const server = createServer((request, response) => {
    const path = request.url.slice(1);
    served.push(path);
    const answer = changes[path] ?? (PATHS.includes(path) ? read(`content/${path}`) : 404);
    if (typeof answer === "number") response.writeHead(answer).end();
    else response.end(answer);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close().closeAllConnections());
  return { game: await start(wasm, `http://127.0.0.1:${server.address().port}/`, PATHS), served };
}

// The first frame that is no loading screen.
async function afterLoading(game) {
  for (let frame = 0; frame < 5000; frame++) {
    const shown = game.frame(0);
    if (!shown.startsWith("loading")) return shown;
    await setTimeout(2);
  }
  assert.fail("the loading never ends");
}

test("assets load in the background, each file once", async (context) => {
  const { game, served } = await open(context);
  assert.equal(game.frame(16), "loading 0%");
  assert.equal(await afterLoading(game), "The gate, then The yard: 240 pixels, light 0, camera at 0");
  assert.deepEqual(served.sort(), PATHS);
});

test("a mod's file takes the place of a download", async (context) => {
  const { game, served } = await open(context);
  assert.throws(() => game.addMod(read("host.mjs")), /no zip archive/);
  game.addMod(read("mod.zip"));
  assert.match(await afterLoading(game), /^The gate, then The modded yard/);
  assert.ok(!served.includes("levels/second.json"));
});

test("a save carries the camera and the fade into another run", async (context) => {
  const [{ game: first }, { game: second }] = [await open(context), await open(context)];
  await Promise.all([first, second].map(afterLoading));
  first.frame(250);
  const save = first.save();
  assert.throws(() => second.restore(save.slice(0, -1)));
  second.restore(save);
  assert.match(second.frame(250), /light 0.5, camera at -2$/);
});

for (const [name, changes, message] of [
  ["a mistake", { "levels/second.json": '{\n"title": 7 }' }, /levels\/second.json: line 2, column 10/],
  ["a missing file", { "art/sign.xnb": 404 }, /line 1, column \d+: there is no `art\/sign.xnb`/],
  ["a server's failure", { "levels/first.ron": 503 }, /`levels\/first.ron` in the downloads cannot be read: status 503/],
]) {
  test(`${name} is an error, and no trap`, async (context) => {
    assert.match(await afterLoading((await open(context, changes)).game), message);
  });
}
