// Making elements. Text is only ever set as text, so a user's name can never become markup.

export function html(tag, className = "", properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.append(...children);
  return setAttributes(element, attributes);
}

export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
  }
  return element;
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function iconButton(name, path, onclick) {
  const icon = svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: path }));
  const button = html("button", "ot-icon", { type: "button", title: name, onclick }, icon);
  return setAttributes(button, { "aria-label": name });
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "12.5px system-ui, sans-serif"; // as for the plots' text in viewer.css

export const textWidth = (text) => ruler.measureText(text).width;
