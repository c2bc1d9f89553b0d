/** The overlay's styles. They are a string so that no bundler needs to know about CSS. */
export const style = `
:host { all: initial; color-scheme: dark; }
* { box-sizing: border-box; }
[hidden], .note:empty, .banner span:empty { display: none !important; }
.card {
  position: fixed; z-index: 1000; color: #e6ebf5; background: #111724f0;
  border: 1px solid #ffffff1c; border-radius: 10px; box-shadow: 0 6px 24px #0006;
  font: 12px/1.35 system-ui, sans-serif; font-variant-numeric: tabular-nums; accent-color: #5cc8ff;
}
.panel { top: 12px; right: 12px; max-height: calc(100dvh - 12px - var(--foretick-overlay-bottom, 12px)); overflow: hidden auto; scrollbar-width: thin; }
.panel[open] { width: 288px; }
summary { display: flex; align-items: center; gap: 8px; padding: 9px 12px; cursor: pointer; user-select: none; }
@media (width < 600px) { .panel:not([open]) summary b { display: none; } }
summary::-webkit-details-marker { display: none; }
summary span { margin-left: auto; color: #9aa6bd; }
summary::after {
  content: ""; width: 6px; height: 6px; margin: -3px 2px 0; border: solid #9aa6bd;
  border-width: 0 1.5px 1.5px 0; rotate: 45deg;
}
[open] summary::after { margin-top: 3px; rotate: 225deg; }
.light { width: 8px; height: 8px; border-radius: 50%; background: #ffb454; }
.light[data-status=playing] { background: #63e6a8; }
.light[data-status=ended] { background: #ff6b81; }
.note { margin: 0; padding: 0 12px 9px; color: #ffb454; font-size: 11px; }
section { padding: 9px 12px; border-top: 1px solid #ffffff14; }
h2 { margin: 0; color: #9aa6bd; font: inherit; }

.graphs { display: grid; grid-template-columns: 1fr 1fr; gap: 8px 12px; }
.graph { display: flex; flex-wrap: wrap; justify-content: space-between; min-width: 0; font-size: 11px; }
.graph span, .details, .quiet, .row span { color: #9aa6bd; }
.graph canvas { width: 100%; height: 26px; margin-top: 3px; border-radius: 4px; background: #ffffff08; }
.details { grid-column: span 2; font-size: 11px; white-space: nowrap; }

.row { display: flex; align-items: center; gap: 8px; min-height: 25px; }
.row span { min-width: 48px; margin-right: auto; }
.row output { width: 54px; text-align: right; white-space: nowrap; }
input { margin: 0; cursor: pointer; }
input[type=range] { flex: 1; min-width: 0; }
input[type=checkbox] {
  appearance: none; width: 28px; height: 16px; border-radius: 8px; transition: background .12s;
  background: radial-gradient(circle, #fff 5.5px, #fff0 6.5px) left / 16px 16px no-repeat #3a445a;
}
input[type=checkbox]:checked { background-position: right; background-color: #2f9fe0; }
button, select {
  padding: 3px 9px; color: inherit; background: #252e42; border: 1px solid #ffffff1c;
  border-radius: 6px; font: inherit; cursor: pointer;
}
button:hover, select:hover { background: #313c55; }

ol { margin: 0; padding: 0; list-style: none; }
li { margin-top: 6px; font-size: 11px; }
li div { overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
li p { max-height: 2.7em; margin: 0; overflow: hidden; overflow-wrap: anywhere; color: #9aa6bd; }
li b { color: #e6ebf5; font-weight: 400; }
.cause { color: #5cc8ff; }
.cause[data-cause=input] { color: #ffb454; }
.cause[data-cause=rules] { color: #ff6b81; }

.banner {
  top: 38%; left: 50%; translate: -50%; display: grid; gap: 8px; justify-items: center;
  max-width: min(480px, 90vw); padding: 16px 28px; font-size: 14px; text-align: center;
}
.banner b { font-size: 16px; }
.banner span { max-height: 30vh; overflow: auto; color: #b9c3d6; white-space: pre-wrap; overflow-wrap: anywhere; }
.banner span::first-letter { text-transform: uppercase; }
.playback {
  bottom: 12px; left: 50%; translate: -50%; display: flex; align-items: center; gap: 8px;
  width: min(760px, 94vw); padding: 8px 12px;
}
.playback button { width: 56px; }
.playback select { max-width: 130px; }
`;
