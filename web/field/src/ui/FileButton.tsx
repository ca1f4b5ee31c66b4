import { Upload } from "lucide-react";

interface Props {
  accept: string;
  onFile: (file: File) => void;
  children: string;
}

export function FileButton({ accept, onFile, children }: Props) {
  return (
    <label className="button">
      <Upload />
      {children}
      <input
        type="file"
        className="unseen"
        accept={accept}
        onChange={({ target }) => {
          const file = target.files?.[0];
          target.value = ""; // So that choosing the same file again counts.
          if (file) onFile(file);
        }}
      />
    </label>
  );
}
