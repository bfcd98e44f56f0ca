export const PAGE_STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --text: #1b2230; --faint: #586174; --line: #d9dde5;
  --denied: #b42318; --warned: #8f5a00; --patched: #0b7043; --noted: #2456b3;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #12151c; --card: #1b202a; --text: #e6e9ef; --faint: #9ea7b8; --line: #323a49;
    --denied: #ff8d82; --warned: #f0b84e; --patched: #62d19c; --noted: #8fb4ff;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  max-width: 72rem; margin: 0 auto; padding: 1.75rem 1.25rem; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
h1, h2, p, ul, dl, dd { margin: 0; }
h1 { font-size: 1.6rem; line-height: 1.25; }
h2 { font-size: 1rem; }
code { font: 0.87em ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; }
body > header p, footer, small, label, output, dt, article header code { color: var(--faint); }
footer { margin-top: 1.5rem; font-size: 0.85rem; }
.product { font-size: 0.8rem; font-weight: 600; letter-spacing: 0.08em; text-transform: uppercase; }
.denied { --accent: var(--denied); }
.warned { --accent: var(--warned); }
.patched { --accent: var(--patched); }
.noted { --accent: var(--noted); }

.tiles li, .gaps, .enforcement, article, .empty { border: 1px solid var(--line); border-radius: 8px; background: var(--card); }
.tiles {
  display: grid; grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr)); gap: 0.75rem;
  margin: 1.1rem 0 0.75rem; padding: 0; list-style: none;
}
.tiles li { padding: 0.6rem 1rem; font-weight: 600; }
.tiles b { margin-right: 0.15rem; color: var(--accent); font-size: 1.7rem; line-height: 1.2; }
.tiles small { display: block; font-weight: 400; }
.gaps { padding: 0.7rem 1rem; border-style: dashed; font-size: 0.92rem; }
.gaps ul { padding-left: 1.1rem; }
.gaps b { color: var(--denied); }
.enforcement { margin-top: 0.75rem; padding: 0.7rem 1rem; font-size: 0.92rem; }
.enforcement > :nth-child(n + 3) { margin-top: 0.5rem; padding-top: 0.5rem; border-top: 1px solid var(--line); }
.answer { display: grid; grid-template-columns: 15rem 9rem 1fr; gap: 0.2rem 0.5rem; align-items: baseline; }
summary { cursor: pointer; }
.stale { color: var(--faint); font-style: italic; }

form {
  display: flex; flex-wrap: wrap; align-items: end; gap: 0.5rem 0.75rem; padding: 0.75rem 0; background: var(--page);
}
form div { flex: 1 1 9rem; min-width: 0; }
form .wide { flex-grow: 2; }
label { display: block; font-size: 0.8rem; }
select, input {
  width: 100%; height: 2.25rem; padding: 0 0.5rem; border: 1px solid var(--line); border-radius: 6px;
  background: var(--card); color: inherit; font: inherit;
}
output { min-width: 7rem; line-height: 2.25rem; text-align: right; white-space: nowrap; }

article {
  margin-bottom: 0.65rem; padding: 0.75rem 1rem; border-left: 4px solid var(--accent);
  content-visibility: auto; contain-intrinsic-size: auto 10rem;
}
article header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.2rem 0.6rem; }
article header code { margin-left: auto; }
article p { margin: 0.35rem 0; }
.badge {
  padding: 0.05rem 0.5rem; border-radius: 1rem; background: var(--accent); color: var(--card);
  font-size: 0.78rem; font-weight: 600;
}
dl { display: grid; grid-template-columns: 7.5rem 1fr; gap: 0.1rem 0.5rem; font-size: 0.92rem; }
.empty { margin-top: 0.75rem; padding: 2rem; color: var(--faint); text-align: center; }

@media (min-width: 50rem) { form { position: sticky; top: 0; z-index: 1; } }
@media (max-width: 35rem) { dl, .answer { display: block; } dt { margin-top: 0.3rem; } }
@media print { form { display: none; } article { break-inside: avoid; content-visibility: visible; } }
`
