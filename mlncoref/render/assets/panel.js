// The explanation of one mention or one speech.
const NONE = "no antecedent", NOBODY = "nobody mentioned so far", UNNAMED = "(not named)";
const percent = probability => `${(100 * probability).toFixed(1)}%`;
const signed = thousandths => (thousandths < 0 ? "−" : "+") + Math.abs(thousandths / 1000).toFixed(3);
const nameOf = chain => data.entities[chain - 1]?.[0];
const dotted = parts => parts.flatMap(part => [" · ", part]).slice(1);

function described(number, none) {
  if (number < 0) return element("span", "", element("em", "", none));
  const name = nameOf(chainOf(number));
  const entity = name && !words(number).includes(name) ? ` = ${name},` : "";
  const where = element("small", "", `${entity} sentence ${data.mentions[number][2]}`);
  return element("span", "", words(number), where);
}

/** Outline a mention in the text while the pointer or the focus is on `source`. */
function pointing(source, number) {
  source.onmouseenter = source.onfocus = () => mark("pointed", [number]);
  source.onmouseleave = source.onblur = () => mark("pointed", []);
  return source;
}

function link(number, content = words(number)) {
  return number < 0 ? content : pointing(button("link", content, () => select(number)), number);
}

function reasons(lineNumbers, unfolded) {
  const row = (weight, className, ...label) => element(
    "tr", "", element("td", `number ${className}`, signed(weight)), element("td", "", ...label));
  const lines = lineNumbers.map(number => data.lines[number]);
  const rows = lines.map(([weight, ...texts]) => {
    const [formula, values, note, gloss] = texts.map(number => data.words[number]);
    const name = values ? `${formula}(${values})` : formula;
    const label = gloss ? [element("span", "gloss", gloss), element("small", "", name)] : [name];
    return row(weight, weight < 0 ? "against" : "for", ...label, " ", note && element("em", "", note));
  });
  const score = row(lines.reduce((sum, [weight]) => sum + weight, 0), "", "score");
  const table = element("table", "", element("tbody", "", ...rows), element("tfoot", "", score));
  if (unfolded) {
    rows.at(-1).lastChild.append(button("link more", "show all", () => {
      table.parentElement.querySelector("summary").focus();
      table.replaceWith(reasons(unfolded));
    }));
  }
  return table;
}

/** `asked` is the mention that a pin would be about, or -1. */
function candidate([number, probability, lines, unfolded], chosen, asked, none) {
  const bar = element("span", "bar");
  bar.style.width = percent(probability);
  const summary = element(
    "summary", "", described(number, none), element("b", "number", percent(probability)), bar);
  const body = lines ? reasons(lines, unfolded) : element(
    "p", "", "In a text this long, only the likeliest candidates keep their formulas. " +
    "“mlncoref explain --all” shows every one.");
  const details = element("details", number === chosen ? "chosen" : "", pointing(summary, number));
  if (asked >= 0 && number >= 0 && number !== chosen) {
    details.append(pinButton("This is the right one", asked, number, true));
  }
  details.append(body);
  details.open = number === chosen && asked >= 0;
  return details;
}

function weighing([antecedent, , candidates, rejected], heading, asked, none) {
  const parts = candidates.some(([other]) => other >= 0)
    ? [element("h3", "", heading), ...candidates.map(c => candidate(c, antecedent, asked, none))]
    : asked < 0 ? [] : [element("p", "", "There was no candidate.")];
  const items = [...new Set(rejected.map(([, why]) => why))].map(reason => {
    const links = rejected.filter(([, why]) => why === reason).map(([other]) => link(other));
    return element("li", "", element("em", "", `${data.words[reason]}: `), ...dotted(links));
  });
  if (items.length) parts.push(element("h3", "", "Filtered out"), element("ul", "", ...items));
  return parts;
}

/** An entity by its name, never by a pronoun. */
function headline(asked, chain, decision, none) {
  const [antecedent, probability] = decision ?? [-1];
  const unchained = antecedent >= 0 && !chain && !spans[antecedent].matches(".p");
  const name = nameOf(chain) || (unchained ? words(antecedent) : antecedent < 0 ? none : UNNAMED);
  const chance = decision ? [" ", element("small", "", percent(probability))] : [];
  return element("p", "answer", element("b", "", asked), " → ", link(antecedent, name), ...chance);
}

function aboutSpeech(number) {
  const roles = data.speech[number], names = ["Speaker", "Addressee"];
  return [
    ...roles.map(([chain, decision], n) => headline(names[n], chain, decision, NOBODY)),
    element("p", "about", `${words(number)} · sentence ${data.mentions[number][2]}`),
    ...roles.flatMap(([, decision], n) => data.bases[data.words[decision?.[4]]]
      ? element("p", "about", `${names[n]}: ${data.bases[data.words[decision[4]]]}`) : []),
    ...roles.flatMap(([, decision], n) =>
      decision ? weighing(decision, `${names[n]}: candidates`, -1, NOBODY) : []),
  ];
}

function aboutEntity(chain) {
  const [, facts, aliases, group] = data.entities[chain - 1];
  const parts = [`entity ${chain}: ${data.words[facts]}`];
  if (aliases.length) parts.push(`also ${aliases.join(", ")}`);
  const links = group.map(member => link(member, nameOf(chainOf(member)) || words(member)));
  if (links.length) parts.push(element("span", "", "members: ", ...dotted(links)));
  return element("p", "about", ...dotted(parts));
}

function aboutMention(number) {
  const [, kind, sentence] = data.mentions[number];
  const chain = chainOf(number), decision = data.decisions[number];
  const antecedent = decision?.[0] ?? -1;
  const facts = [data.words[kind], `sentence ${sentence}`];
  const actions = element("p", "actions", pickButton());
  if (antecedent >= 0) {
    facts.push(element("span", "", "linked to ", link(antecedent, `“${words(antecedent)}”`)));
    actions.prepend(pinButton("Wrong link", number, antecedent, false));
  } else if (chain) {
    facts.push(members.get(chain)[0] === number ? "the entity's first mention" : "not linked itself");
  }
  const basis = data.bases[data.words[decision?.[4]]];
  return [
    headline(words(number), chain, decision, decision || !chain ? NONE : UNNAMED),
    element("p", "about", ...dotted(basis ? [...facts, element("b", "", basis)] : facts)),
    ...(chain ? [aboutEntity(chain)] : []),
    actions,
    ...(decision ? weighing(decision, "Candidates", number, NONE) : []),
  ];
}

function explain(number) {
  const about = data.speech[number] ? aboutSpeech : aboutMention;
  return [element("h2", "", "Explanation"), ...about(number)];
}
