// Conveniences only: every page is made by the server, and every form works without this.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const on = (type, selector, handle) =>
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
const SILENT = "fairstats is not answering. If you have stopped it, start it again and use the new address.";
const TRIES = 5;

// One request can fail while the app runs on, as when the computer wakes.
async function request(address, options) {
  for (let left = TRIES - 1; ; left--) {
    try {
      const response = await fetch(address, options);
      return { status: response.status, text: await response.text() };
    } catch (error) {
      if (!left) throw error;
      await pause(1);
    }
  }
}

function note(text, kind = "") {
  return Object.assign(document.createElement("p"), { className: `note ${kind}`, textContent: text });
}

// Files. The input covers its whole zone, so the browser itself takes a drop.
on("dragenter", ".drop", (zone) => zone.classList.add("over"));
for (const type of ["dragleave", "drop"]) on(type, ".drop", (zone) => zone.classList.remove("over"));
for (const type of ["dragover", "drop"]) {
  // A file that misses the zone would replace the page.
  addEventListener(type, (event) => {
    if (event.target.type !== "file" && event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}
on("change", ".drop input", (input) => {
  const zone = input.closest(".drop");
  const chosen = zone.querySelector(".chosen");
  const size = all("[type=file]", input.form).flatMap((each) => [...each.files]).reduce((sum, f) => sum + f.size, 0);
  const isTooLarge = size > zone.dataset.limit;
  const names = [...input.files].map((file) => file.name).join(", ");
  chosen.classList.toggle("error", isTooLarge);
  chosen.textContent = names;
  if (isTooLarge) {
    chosen.textContent = `That is over ${zone.dataset.limitWords}. Export fewer columns, or add a part at a time.`;
    input.value = "";
  } else if (names && "atOnce" in input.dataset) {
    chosen.textContent = `Adding ${names}…`;
    input.form.requestSubmit();
  }
});
addEventListener("pageshow", () => {
  for (const input of all("[data-at-once]")) {
    input.value = input.closest(".drop").querySelector(".chosen").textContent = "";
  }
});

// A column's values, under the list that names it.
function preview(select) {
  const template = all("template").find((each) => each.dataset.column === select.value);
  document.getElementById(select.dataset.preview).replaceChildren(template?.content.cloneNode(true) ?? "");
}
on("change", "[data-preview]", preview);
// Counts of matches are of the links as they were sent.
on("change", ".linking select, .linking [type=radio]", () => all(".matches").forEach((each) => each.remove()));

// Each answer is saved as it is given. `_shown` is what the server is known to hold, and Continue sends the rest.
for (const form of all("[data-answers]")) {
  const { _shown: shown, _turn: turn } = form.elements;
  const status = form.querySelector(".saving");
  const latest = new Map();
  const failed = new Set();
  const hold = (name, values) => (shown.value = JSON.stringify({ ...JSON.parse(shown.value), [name]: values }));
  const nextTurn = () => (turn.value = Number(turn.value) + 1);
  form.addEventListener("submit", nextTurn);
  form.addEventListener("input", async ({ target: { name, type } }) => {
    const isFile = type === "file";
    const own = nextTurn();
    const entries = new FormData(form);
    const body = new FormData();
    for (const each of [name, "_page", "_turn", "_asking"]) entries.getAll(each).forEach((one) => body.append(each, one));
    if (!isFile) {
      hold(name, null);
      body.set("_shown", JSON.stringify({ [name]: null }));
    }
    latest.set(name, own);
    status.dataset.state = "saving";
    // keepalive lets the request outlive the page.
    const response = await fetch(form.dataset.answers, { method: "POST", body, keepalive: !isFile }).catch(() => null);
    if (latest.get(name) !== own) return;
    latest.delete(name);
    failed[response?.ok ? "delete" : "add"](name);
    if (response?.ok && !isFile) hold(name, entries.getAll(name));
    if (latest.size) return;
    status.dataset.state = failed.size ? "failed" : "saved";
    const text = failed.size ? "Not saved yet. It is sent again when you continue." : "Saved";
    if (status.textContent !== text) status.textContent = text;
  });
  // A page that the browser kept may show answers that have since been changed.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

// Long work. This gives the state in which it ended, and goes on asking while the app is silent.
async function follow(address, box) {
  const [stage, bar] = [box.querySelector("[data-stage]"), box.querySelector("progress")];
  const warning = Object.assign(note(SILENT, "warning"), { role: "alert" });
  for (;;) {
    const news = await request(address).then(({ text }) => JSON.parse(text)).catch(() => null);
    if (news) warning.remove();
    else if (!warning.isConnected) box.append(warning);
    if (news && news.state !== "running") return news.state;
    if (news && bar) {
      if (stage.textContent !== news.stage) stage.textContent = news.stage;
      if (news.share === null) bar.removeAttribute("value");
      else bar.value = news.share;
    }
    await pause(news && bar ? 0.15 : 1);
  }
}
for (const box of all("[data-task]")) {
  follow(box.dataset.task, box).then(() => location.replace(location.pathname + location.search));
}
for (const row of all("[data-running]")) {
  // Not while files are on their way.
  follow(row.dataset.running, row.firstElementChild).then(() => all(".chosen")[0].textContent || location.reload());
}

// What there is to say of a download, once it is made, refused or canceled.
async function prepared(link, box) {
  for (;;) {
    const { status, text } = await request(`${link.href}?prepare`);
    if (status === 404) return { notes: ["This result has been replaced or deleted. Reload the page."] };
    if (status >= 500) return { notes: ["The file could not be made. Try again."] };
    const answer = JSON.parse(text);
    if (status !== 202) return { ...answer, isMade: status === 200 };
    const cancel = box.querySelector("button");
    cancel.hidden = false;
    cancel.onclick = () => request(answer.cancel, { method: "POST", redirect: "manual" }).catch(() => null);
    if ((await follow(answer.progress, box)) === "cancelled") return { notes: ["The download was canceled."] };
  }
}

let catchUp = null;
on("click", "[data-prepare]", async (link, event) => {
  event.preventDefault();
  if (link.ariaBusy) return;
  if (catchUp) {
    // The link is to the result of counts that have since been changed.
    await catchUp();
    return all("[data-prepare]").find((each) => each.ariaLabel === link.ariaLabel && !catchUp)?.click();
  }
  const notes = document.getElementById("download-notes");
  const box = document.getElementById("making").content.firstElementChild.cloneNode(true);
  box.querySelector("strong").textContent = `Making the ${link.textContent} file`;
  notes.replaceChildren(...all(".making", notes), box);
  link.ariaBusy = "true";
  const outcome = await prepared(link, box).catch(() => ({ notes: [SILENT] }));
  box.replaceWith(...outcome.notes.map((text) => note(text, "warning")));
  if (outcome.isMade) Object.assign(document.createElement("a"), { href: link.href, download: "" }).click();
  link.ariaBusy = null;
});

// Typed counts give their result as they are typed.
for (const form of all("[data-live]")) {
  let timer;
  let latest;
  const refresh = async () => {
    const address = (latest = `?${new URLSearchParams(new FormData(form))}`);
    history.replaceState(null, "", address);
    const page = new DOMParser().parseFromString((await request(address)).text, "text/html");
    if (address !== latest) return;
    catchUp = null;
    const row = document.activeElement.closest(".row");
    const unfinished = row && all("input", row).some((input) => !input.value) ? row : null;
    for (const part of all("[data-fresh]")) {
      part.replaceChildren(...(unfinished?.contains(part) ? [] : page.getElementById(part.id).childNodes));
    }
    for (const input of all("input[id]", form)) {
      const fresh = unfinished?.contains(input) ? null : page.getElementById(input.id);
      for (const name of ["aria-invalid", "aria-describedby"]) {
        if (fresh?.hasAttribute(name)) input.setAttribute(name, fresh.getAttribute(name));
        else input.removeAttribute(name);
      }
    }
  };
  form.addEventListener("input", () => {
    latest = null;
    clearTimeout(timer);
    catchUp = () => {
      clearTimeout(timer);
      return refresh().catch(() => all("#outcome")[0].replaceChildren(note(SILENT, "warning")));
    };
    timer = setTimeout(catchUp, 400);
  });
}

document.querySelector("[data-focus]")?.focus();
