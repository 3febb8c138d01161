// Corrections, and the pins file. A pin is [start, end, other's start, other's end, same], in code
// points. An end is -1 where the start alone tells the mention.

/** Browsers may refuse storage, and the page then works without. */
function remembered(storage, name, value) {
  try {
    const key = `mlncoref ${data.id} ${name}`;
    if (value === undefined) return JSON.parse(window[storage].getItem(key));
    window[storage].setItem(key, JSON.stringify(value));
  } catch {
    return null;
  }
}

const placeOf = number => [data.mentions[number][3], data.mentions[number][4] ?? -1];
const isPlace = (a, b) => a[0] === b[0] && (a[1] === b[1] || a[1] < 0 || b[1] < 0);
const sides = pin => [pin.slice(0, 2), pin.slice(2, 4)];

/** The mention at a place, the shortest if several start there, or -1. */
function mentionAt(place) {
  return data.mentions.findLastIndex(
    (each, number) => each[3] === place[0] && !data.speech[number] && isPlace(placeOf(number), place));
}

function isPair(pin, [one, other]) {
  const [a, b] = sides(pin);
  return (isPlace(a, one) && isPlace(b, other)) || (isPlace(a, other) && isPlace(b, one));
}

// What the browser has kept counts only for pages made with the same pins; a page made with other
// pins starts from those, and adds the corrections that were never downloaded.
const kept = remembered("localStorage", "pins") ?? {pins: [], unsaved: []};
const madeWith = JSON.stringify(data.pins);
let unsaved = kept.unsaved;
let pins = kept.madeWith === madeWith ? kept.pins : [
  ...data.pins.filter(pin => !unsaved.some(newer => isPair(pin, sides(newer)))), ...unsaved];

function showPins() {
  const found = pins.map(pin => sides(pin).map(mentionAt));
  byId("pins").replaceChildren(...pins.map((pin, n) => {
    const [one, other] = found[n].map((number, side) => number < 0 ? `at ${pin[2 * side]}` : link(number));
    const remove = button("link more", "remove", () => {
      setPins(pins.filter(each => each !== pin), unsaved.filter(each => !isPair(each, sides(pin))));
      panel.focus({preventScroll: true});
    });
    return element("li", "", one, pin[4] ? " = " : " ≠ ", other, " ", remove);
  }));
  byId("corrections").hidden = !pins.length && !data.pins.length;
  mark("pinned", found.map(([one]) => one));
  for (const each of panel.querySelectorAll(".pin")) each.refresh();
}

function setPins(every, notDownloaded) {
  [pins, unsaved] = [every, notDownloaded];
  remembered("localStorage", "pins", {madeWith, pins, unsaved});
  showPins();
}

/** A new pin takes the place of one for the same pair, and of the mention's earlier answer. */
function setPin(number, other, same, holds = true) {
  const pair = [placeOf(number), placeOf(other)];
  const stays = pin => !isPair(pin, pair) && !(holds && same && pin[4] && isPlace(pin, pair[0]));
  const added = holds ? [[...pair.flat(), same]] : [];
  setPins([...pins.filter(stays), ...added], [...unsaved.filter(stays), ...added]);
  byId("status").textContent = `${holds ? "Noted" : "Removed"}. Corrections: ${pins.length}.`;
}

function pinButton(label, number, other, same) {
  const holds = () => pins.some(pin => pin[4] === same && isPair(pin, [number, other].map(placeOf)));
  const made = button("action pin", label, () => setPin(number, other, same, !holds()));
  made.refresh = () => made.setAttribute("aria-pressed", holds());
  made.refresh();
  return made;
}

const PICK = "Same as …";
const isPicking = () => app.classList.contains("picking");

function pickButton() {
  return button("action pick", PICK, event => {
    if (isPicking()) return stopPicking();
    app.classList.add("picking");
    event.target.textContent = byId("status").textContent = "Choose a mention or an entity (cancel)";
  });
}

function stopPicking() {
  app.classList.remove("picking");
  panel.querySelector(".pick")?.replaceChildren(PICK);
}

function pick(other) {
  if (other === undefined || other === current || data.speech[other]) return;
  stopPicking();
  setPin(current, other, true);
  if (!isOnScreen(spans[current])) spans[current].scrollIntoView({block: "center"});
  byId("download").focus();
}

/** The mention that stands for an entity in a pin: the nearest name or noun, best an earlier one. */
function representative(chain) {
  const others = chain.filter(number => number !== current);
  const nouns = others.filter(number => !spans[number].matches(".p"));
  return nouns.findLast(number => number < current) ?? nouns[0] ?? others[0];
}

function pinsFile() {
  // The apostrophe keeps a key from being a spreadsheet's formula, or a comment.
  let key = data.key.replace(/^[-=+@#']/, "'$&");
  if (/["\t\r\n]/.test(key)) key = `"${key.replaceAll('"', '""')}"`;
  const exact = pins.some(pin => pin[1] >= 0 || pin[3] >= 0);
  const rows = [
    ["doc_key", "mention", "other", "relation", "mention_end", "other_end"],
    ...pins.map(([start, end, other, otherEnd, same]) => [
      key, start, other, same ? "same" : "different", ...[end, otherEnd].map(n => n < 0 ? "" : n)]),
  ];
  return rows.map(row => `${row.slice(0, exact ? 6 : 4).join("\t")}\n`).join("");
}

byId("download").onclick = () => {
  const href = URL.createObjectURL(new Blob([pinsFile()], {type: "text/tab-separated-values"}));
  Object.assign(element("a"), {href, download: "pins.tsv"}).click();
  setPins(pins, []);
};
showPins();
