import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../shared/calls";
import { saveFile } from "../shared/files";
import { type Preferences, portOf, prefer, preferences, serverAddress, sitePattern } from "../shared/preferences";
import { problemOf, Trouble } from "../shared/protocol";
import { LlmNote, Models, ProblemNote } from "../ui/Notes";
import { useServer } from "../ui/useServer";

const METHODS: Record<Preferences["method"], string> = {
  combined: "Combined: the text and its description (recommended)",
  text: "Text: the encoder reads the text itself",
  descriptor: "Descriptor: a classifier reads the LLM’s description",
  vote: "Vote: the five most similar labelled descriptions decide",
  "zero-shot": "Zero-shot: the LLM’s own label",
};

function Options(): JSX.Element | null {
  const [chosen, setChosen] = useState<Preferences>();
  const { status, problem } = useServer();
  useEffect(() => {
    const load = () => preferences().then(setChosen);
    chrome.storage.local.onChanged.addListener(load);
    load();
  }, []);
  if (!chosen) return null;
  return (
    <main>
      <h1>Plumbline options</h1>
      <section>
        <h2>Server</h2>
        <Form label="Server address" initial={serverAddress(chosen.port)} button="Save" act={saveAddress} />
        {problem && <ProblemNote problem={problem} />}
        {status && (
          <>
            <LlmNote llm={status.llm} />
            <Models status={status} />
            <Form button="Unpair this browser" act={() => call("unpair", null).then(() => "")} />
          </>
        )}
      </section>
      <section>
        <h2>Verdicts</h2>
        <label class="stack">
          Method
          <select
            value={chosen.method}
            onChange={(e) => prefer({ method: e.currentTarget.value as Preferences["method"] })}
          >
            {(status?.methods ?? [chosen.method]).map((method) => (
              <option key={method} value={method}>
                {METHODS[method] ?? method}
              </option>
            ))}
          </select>
        </label>
        <p class="quiet">
          The text’s verdict shows at once. The method has the last word when the explanation is done.
        </p>
      </section>
      <section>
        <h2>Sites to analyze automatically</h2>
        <p class="quiet">The browser asks you to let Plumbline read each one. Elsewhere it reads only when you ask.</p>
        {chosen.sites.map((site) => (
          <div class="row" key={site}>
            <span class="grow">{site}</span>
            <button type="button" aria-label={`Remove ${site}`} onClick={() => removeSite(site)}>
              Remove
            </button>
          </div>
        ))}
        <Form label="Site, such as example.com" initial="" button="Add" act={addSite} />
      </section>
      <section>
        <h2>Corrections</h2>
        <p class="quiet">The sentences that you marked with “This is wrong”, as a table that “make train” reads.</p>
        <Form button="Export corrections" act={exportCorrections} />
      </section>
    </main>
  );
}

interface FormProps {
  label?: string;
  initial?: string;
  button: string;
  /** Resolves to what the user is told. */
  act(value: string): Promise<string>;
}

function Form({ label, initial = "", button, act }: FormProps): JSX.Element {
  const [value, setValue] = useState(initial);
  const [said, say] = useState("");
  function submit(event: Event): void {
    event.preventDefault();
    act(value).then(say, (error) => say(problemOf(error).message));
  }
  return (
    <form class="stack" onSubmit={submit}>
      <div class="row field">
        {label && (
          <label class="stack grow">
            {label}
            <input type="text" value={value} onInput={(event) => setValue(event.currentTarget.value)} />
          </label>
        )}
        <button type="submit">{button}</button>
      </div>
      <p role="status" class="quiet">
        {said}
      </p>
    </form>
  );
}

async function saveAddress(address: string): Promise<string> {
  await prefer({ port: portOf(address) });
  return "Saved.";
}

async function addSite(typed: string): Promise<string> {
  const host = URL.parse(typed.includes("://") ? typed.trim() : `https://${typed.trim()}`)?.hostname ?? "";
  const site = host.replace(/^www\./, "");
  if (!/^[\w-]+(\.[\w-]+)+$/.test(site)) throw new Trouble("bad_input", "Type a site’s name, such as example.com.");
  if (!(await chrome.permissions.request({ origins: [sitePattern(site)] }))) return "The browser did not allow it.";
  await prefer({ sites: [...new Set([...(await preferences()).sites, site])] });
  return `Pages of ${site} are now analyzed as they load.`;
}

async function removeSite(site: string): Promise<void> {
  await prefer({ sites: (await preferences()).sites.filter((other) => other !== site) });
  await chrome.permissions.remove({ origins: [sitePattern(site)] });
}

async function exportCorrections(): Promise<string> {
  const table = await call("corrections", null);
  if (!table) return "You have made no corrections yet.";
  saveFile("corrections.jsonl", table);
  return "Saved as corrections.jsonl.";
}

render(<Options />, document.body);
