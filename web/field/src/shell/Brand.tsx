import mark from "./beacon.svg";

export function Brand() {
  return (
    <h1 className="brand">
      <img src={mark} alt="" width={22} height={22} />
      <span>Beacon</span>
    </h1>
  );
}
