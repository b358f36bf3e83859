import { copyValue, PipelineRecord, type Value } from '../../library/el/record/index.js';
import { type CompiledPipeline, compilePipeline } from '../../pipeline/compile.js';
import { type FlowError, Halt } from '../../pipeline/flow.js';
import { type PipelineStreams, streamsOf } from '../../pipeline/io/transports.js';
import type { RunningStage } from '../../pipeline/running-stage.js';
import { CompileError } from '../../plan/compile-error.js';
import type { Address } from '../store/entries.js';
import { fileEnds } from './file-ends.js';
import { passageTo } from './pipeline-resend.js';
import type { Inlet, Loaded, Surroundings } from './program.js';

/** One version of a pipeline, with requests in place of standard input and subscribers in place of standard output. */
export class PipelineVersion {
  readonly streams: PipelineStreams;
  readonly inlet: Inlet;
  /** Why it has stopped, if `onError: stop` has stopped it. */
  refusal: string | undefined;
  /** While a sink's failure is reported: when it was given the record. Unlike the present, that is the same in a replay. */
  private sentAt: number | undefined;

  private constructor(
    readonly pipeline: CompiledPipeline,
    private readonly around: Surroundings,
  ) {
    const { flow, destinations } = pipeline;
    for (const { stage, target } of destinations) if (target.kind === 'write') stage.connect(() => {});
    flow.onErrors = (records) => records.forEach((record) => void this.report(record));
    flow.onHalt = (halt) => this.fail(halt);
    const streams = streamsOf(pipeline, { destinations, usesSource: true, fail: (error) => this.fail(error) });
    this.streams = {
      ...streams,
      report: (record) => {
        // A flow that has stopped runs nothing more.
        if (this.refusal !== undefined) return around.report(record);
        this.sentAt = record.time;
        streams.report(record);
        this.sentAt = undefined;
      },
      input: (name) => {
        const { send, sendValues } = streams.input(name);
        return {
          send: (event) => (this.refusal === undefined ? send(event) : this.setAside(event)),
          sendValues: (values) =>
            this.refusal === undefined ? sendValues(values) : this.setAside(streams.rootOf(values)),
        };
      },
    };
    this.inlet = this.inletTo(flow.origin);
  }

  static async compile({ deployment, catalog }: Loaded, around: Surroundings): Promise<PipelineVersion> {
    const { name: file, clock, logger } = around;
    const pipeline = await compilePipeline(deployment.text, {
      file,
      clock,
      logger,
      catalog,
      params: deployment.variables ?? {},
    });
    const problems = fileEnds(pipeline);
    if (problems.length === 0) return new PipelineVersion(pipeline, around);
    pipeline.flow.release();
    throw new CompileError(pipeline.source, problems);
  }

  inletTo(stage: RunningStage): Inlet {
    const { flow } = this.pipeline;
    const send = (value: Value): void => {
      const record = new PipelineRecord(value, '', flow.origin.name);
      try {
        if (stage === flow.origin) flow.send(record);
        else stage.hold(record)(() => stage.receive(record));
      } catch (error) {
        this.fail(error);
      }
    };
    return {
      exactFractions: false,
      // The copy refuses a value that nests too deep.
      read: (value) => copyValue(value as Value),
      send: (value) => (this.refusal === undefined ? send(value as Value) : this.setAside(value, stage)),
      show: (value) => value,
      isWhole: () => true,
    };
  }

  /** From the origin to the stage that failed, and to no other branch. */
  inletThrough(address: Address): Inlet {
    const { flow } = this.pipeline;
    const passage = passageTo(flow, address);
    const send = (value: unknown): void => {
      const input = value as Value;
      const message = this.refusal ?? passage(() => this.inlet.send(copyValue(input)));
      if (message) this.around.report({ message, input, stream: flow.origin.name, stage: address.id, address });
    };
    return { ...this.inlet, send };
  }

  /** What was stored before the stop was known becomes error records, to be sent again. */
  private setAside(input: unknown, stage = this.pipeline.flow.origin): void {
    this.around.report({ message: this.refusal as string, input, stream: stage.name });
  }

  private fail(error: unknown): void {
    if (!(error instanceof Halt)) throw error;
    if (this.refusal !== undefined) return;
    this.report(error.record, true);
    this.refusal = `The pipeline has stopped, as ${error.record.stage} has "onError: stop". Deploy a new version to go on.`;
  }

  /** The stream of a record is where it goes if it is sent again. What the origin could not read goes nowhere. */
  private report(record: FlowError, halted?: true): void {
    const { name } = this.pipeline.flow.origin;
    const stream = record.stage === name ? undefined : record.isOriginal ? name : record.stage;
    const obstacle =
      stream && record.isPartlyDone
        ? `the stage ${record.stage} may have counted it, or passed it on in part`
        : undefined;
    const address = stream === name || obstacle ? { id: record.stage, halted, obstacle } : undefined;
    this.around.report({ ...record, stream, address, time: this.sentAt ?? record.time });
  }
}
