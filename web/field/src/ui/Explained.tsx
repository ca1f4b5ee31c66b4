const GLOSSARY: Record<string, string> = {
  "9-line": "The nine-line form of a request for medical evacuation",
  ASR: "Alternate supply route",
  CASEVAC: "Casualty evacuation",
  CBRN: "Chemical, biological, radiological or nuclear",
  EPW: "Enemy prisoner of war",
  FOB: "Forward operating base",
  IED: "Improvised explosive device",
  "JP-8": "Jet fuel, also burned by vehicles and generators",
  KIA: "Killed in action",
  LOGSTAT: "Logistics status report",
  LZ: "Landing zone",
  MEDEVAC: "Medical evacuation",
  MGRS: "Military Grid Reference System",
  MHz: "Megahertz",
  MIST: "Mechanism, injuries, signs, treatment",
  MRE: "Meal, ready to eat",
  MSR: "Main supply route",
  SALUTE: "Size, activity, location, unit, time, equipment",
  SITREP: "Situation report",
  WIA: "Wounded in action",
};
const TERMS = new RegExp(`\\b(${Object.keys(GLOSSARY).join("|")})\\b`);

/** A text whose acronyms are spelled out on hover. */
export function Explained({ text }: { text: string }) {
  // Splitting on a captured group leaves each term at an odd index.
  return text.split(TERMS).map((part, index) =>
    index % 2 ? (
      // biome-ignore lint/suspicious/noArrayIndexKey: a part is known only by its place
      <abbr key={index} title={GLOSSARY[part]}>
        {part}
      </abbr>
    ) : (
      part
    ),
  );
}
