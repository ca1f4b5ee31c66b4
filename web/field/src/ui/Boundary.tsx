import { OctagonAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Empty } from "./Empty";

/** Keeps a fault in one pane from taking the others down. */
export class Boundary extends Component<{ name: string; children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    if (!this.state.error) return this.props.children;
    return (
      <Empty icon={OctagonAlert} title={`${this.props.name} could not be shown`}>
        Reload the page; nothing is lost. {this.state.error.message}
      </Empty>
    );
  }
}
