import Mustache from 'mustache';
import { printable } from '../../shared/text.ts';

/** Fills a template. Values are never read as templates, and text of others must come through `fence`. */
export function render(template: string, view: object, partials: Record<string, string> = {}): string {
  return `${Mustache.render(template, view, partials, { escape: String }).trim()}\n`;
}

/** Quotes others' text. Every line gets the mark, so there is no closing line to imitate. */
export function fence(text: string): string {
  return text === '' ? '' : printable(text).replace(/^/gm, '| ');
}
