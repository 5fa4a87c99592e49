// What the window's tabs say about a document.
import { type Tab, TabInputText, TabInputTextDiff, type TextDocument, type Uri, window } from "vscode";

/** The document that a tab lets the person type in. */
export function uriOf({ input }: Tab): string | undefined {
  if (input instanceof TabInputTextDiff) return input.modified.toString();
  return input instanceof TabInputText ? input.uri.toString() : undefined;
}

export function tabsOf(uri: Uri): Tab[] {
  return window.tabGroups.all.flatMap((group) => group.tabs).filter((tab) => uriOf(tab) === uri.toString());
}

export function isActive({ uri }: TextDocument): boolean {
  const tab = window.tabGroups.activeTabGroup.activeTab;
  return tab?.input instanceof TabInputText && uriOf(tab) === uri.toString();
}

/** A save clears `isDirty` even if the person typed while it ran. The tab knows better. */
export function isUnsaved(document: TextDocument): boolean {
  return document.isDirty || tabsOf(document.uri).some((tab) => tab.isDirty);
}
