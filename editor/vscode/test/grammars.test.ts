import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const readText = (name: string) => readFileSync(new URL(`../syntaxes/${name}.json`, import.meta.url), "utf8");
await oniguruma.loadWASM(readFileSync(new URL(import.meta.resolve("vscode-oniguruma/release/onig.wasm"))));
const registry = new textmate.Registry({ onigLib: Promise.resolve(oniguruma), loadGrammar: () => Promise.resolve(null) });

/** Returns `source` with each highlighted token written as TEXT=KIND, and without the other text. */
async function describeTokens(grammarName: string, source: string): Promise<string> {
  const grammar = await registry.addGrammar(textmate.parseRawGrammar(readText(grammarName), "grammar.json"));
  const tokens: string[] = [];
  let state = textmate.INITIAL;
  for (const line of source.split("\n")) {
    const result = grammar.tokenizeLine(line, state);
    state = result.ruleStack;
    let previousKind: string | undefined;
    for (const { startIndex, endIndex, scopes } of result.tokens) {
      const kind = /comment|string|[a-z]+$/.exec(scopes[1] ?? "")?.[0];
      const text = line.slice(startIndex, endIndex).trim();
      if (kind === "comment" && previousKind !== kind) tokens.push(kind);
      if (kind !== undefined && kind !== "comment" && text !== "") tokens.push(`${text}=${kind}`);
      previousKind = kind;
    }
  }
  return tokens.join(" ");
}

const cases = [
  ["z80", "draw: LD hl,$4000 ; x", "draw:=label LD=mnemonic hl=register $4000=numeric comment"],
  ["z80", " ex af,af' : db 'a;'", "ex=mnemonic af=register af'=register db=directive 'a;'=string"],
  ["z80", "WIDTH equ 0FFh\n.next jr nz,.next", "WIDTH=constant equ=directive 0FFh=numeric .next=label jr=mnemonic nz=register .next=symbol"],
  ["z80", " /* a /* b */\n nop */ load_all de.x", "comment comment load_all=macro de.x=symbol"],
  ["m68k", "draw: move.w #$10,4(a0,d1.w) copy it", "draw:=label move.w=mnemonic #$10=numeric 4=numeric a0=register d1.w=register comment"],
  ["m68k", "* text\n rts  don't\n.x\\@ dbf d0, \\1", "comment rts=mnemonic comment .x\\@=label dbf=mnemonic d0=register \\1=parameter"],
  ["m68k", "SIZE equ *-data\n dc.b 'a b',0\n copy d0x", "SIZE=constant equ=directive data=symbol dc.b=directive 'a b'=string 0=numeric copy=macro d0x=symbol"],
] as const;

for (const [grammarName, source, expected] of cases) {
  void test(`the ${grammarName} grammar highlights ${JSON.stringify(source)}`, async () => {
    assert.equal(await describeTokens(grammarName, source), expected);
  });
}
