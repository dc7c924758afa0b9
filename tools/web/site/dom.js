// Finding and making elements.

/** @param {string} id */
export const $ = id => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {(Node | string)[]} children A string becomes text, never markup.
 * @returns {HTMLElementTagNameMap[Tag]} */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Shows a text in an element, or hides that if the text is empty.
 * @param {string} id
 * @param {string} text */
export function say(id, text) {
  $(id).textContent = text;
  $(id).hidden = !text;
}

/** @param {number} value */
export const rounded = (value, digits = 4) => String(Number(value.toPrecision(digits)));
