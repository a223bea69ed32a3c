/-
Checks a Lean file as `lean` does, and writes what each of its commands cost as collapsed stacks.
`lean-profile --declarations` runs it, with the Lean that the file is written for:

    lean --run Declarations.lean FILE OUTPUT [heartbeats] [quiet] [strict] [SETUP]

SETUP is a file with the output of `lake setup-file`. A command is measured as a whole, from its
parsing to its linters, and the nodes of `trace.profiler` only divide that cost. So none is lost or
counted twice.
-/
module
import Lean.Elab.Frontend
open Lean Elab

structure Settings where
  heartbeats : Bool
  quiet : Bool
  strict : Bool

def Settings.now (settings : Settings) : BaseIO Nat :=
  if settings.heartbeats then IO.getNumHeartbeats else IO.monoNanosNow

/-- A trace node's start or stop, which is in seconds if it is a time, in the unit of `now`. -/
def Settings.convert (settings : Settings) (value : Float) : Nat :=
  (if settings.heartbeats then value else value * 1e9).round.toUInt64.toNat

/-- A step that costs less gets no frame. Both come to about a millisecond. -/
def Settings.threshold (settings : Settings) : Nat :=
  if settings.heartbeats then 10000 else 1000000

def tracedClasses : List Name :=
  [`Elab.step, `Elab.definition.value, `Elab.async, `Elab.lint, `Kernel, `Compiler,
    `Meta.synthInstance, `Meta.realizeConst]

/--
Nodes are picked by their class, and none by Lean's threshold: Lean searches the whole result of each
`Meta.whnf` that passes it, which makes `decide` several times slower. With an output file named,
Lean leaves the nodes to us, and makes no messages of them.
-/
def Settings.tracing (settings : Settings) : BaseIO Options := do
  let mut options := Options.empty.set `trace.profiler true
    |>.set `trace.profiler.useHeartbeats settings.heartbeats
    |>.set `trace.profiler.threshold (10 ^ 15 : Nat)
    |>.set `trace.profiler.output "unused"
  for subclass in ← inheritedTraceOptions.get do
    if tracedClasses.any (`trace ++ · |>.isPrefixOf subclass) then
      options := options.set subclass false
  return tracedClasses.foldl (fun options cls => options.set (`trace ++ cls) true) options

/-! ## Names -/

def escape (text : String) : String :=
  text.map fun c => if c == ';' then ':' else if c < ' ' then ' ' else c

/-- Source text on one short line. -/
def excerpt (text : String) : String :=
  let line := " ".intercalate ((escape text).splitOn " " |>.filter (· != ""))
  if line.length ≤ 60 then line else String.ofList (line.toList.take 59) ++ "…"

/-- The outermost nodes of these kinds, but for those in quotations. -/
partial def nodesOf (kinds : List SyntaxNodeKind) (stx : Syntax) : Array Syntax :=
  if kinds.contains stx.getKind then #[stx]
  else if stx.isQuot then #[]
  else stx.getArgs.flatMap (nodesOf kinds)

open Parser.Command in
/-- A command's name and position: those of what it declares, or else its own text. -/
def describe (input : Parser.InputContext) (space : Name) (command : Syntax) :
    String × Option String.Pos.Raw := Id.run do
  let ids := nodesOf [``declId] command |>.filter (·[0].isIdent)
  if let some first := ids[0]? then
    let qualify (id : Name) := if id.getRoot == rootNamespace then removeRoot id else space ++ id
    let names := ids.toList.map fun id => toString (qualify id[0].getId)
    return (escape (", ".intercalate names), first.getPos?)
  -- Neither a comment nor a proof is part of the name, so that editing them renames nothing.
  let parts := match (nodesOf [``declaration] command)[0]? with
    | some declaration => declaration[1].getArgs.takeWhile fun part =>
        ![``declValSimple, ``declValEqns, ``whereStructInst].contains part.getKind
    | none => command.getArgs.filter (!·[0].isOfKind ``docComment)
  let some range := (mkNullNode parts).getRange? | return ("[syntax error]", command.getPos?)
  return (excerpt (range.start.extract input.fileMap.source range.stop), range.start)

open Parser.Tactic in
/--
The frame for a trace node, or none if its cost is to count as its parent's. Of the elaborator's
steps, only tactics that the command itself holds get one, and not those that macros expand to.
-/
def frameOf (command : Syntax) (data : TraceData) (text : MessageData)
    (context : Option MessageDataContext) : IO (Option String) := do
  if data.cls == `Elab.async || !tracedClasses.contains data.cls then return none
  let text := return (← text.format context).pretty (width := 1000)
  if data.cls == `Elab.definition.value then
    -- It names a declaration, which adds something only in a `mutual` block.
    if (nodesOf [``Parser.Command.declId] command).size < 2 then return none
    return escape (toString (privateToUserName (← text).toName))
  if data.cls != `Elab.step then return escape data.cls.toString
  let some context := context | return none
  let some tactics := Parser.getParserCategory? context.env `tactic | return none
  let kind := data.tag.toName
  -- These would repeat the text of the tactics in them, `iterate` once for each round.
  if [``«tactic_<;>_», ``paren, ``tacticIterate____].contains kind then return none
  unless tactics.kinds.contains kind && (command.find? (·.isOfKind kind)).isSome do return none
  return excerpt ((← text).splitOn "\n").head!

/-! ## Stacks -/

/-- Innermost frame first. -/
abbrev Stack := List String

abbrev StacksM := StateRefT (Array (Stack × Nat)) IO

/-- Adds the stacks of a trace node that lies between `start` and `stop`, and returns its cost. -/
partial def addTrace (settings : Settings) (command : Syntax) (stack : Stack) (start stop : Nat)
    (context : Option MessageDataContext := none) : MessageData → StacksM Nat
  | .withContext context inner => addTrace settings command stack start stop context inner
  | .withNamingContext _ inner => addTrace settings command stack start stop context inner
  | .trace data text children => do
    let (first, last) := (settings.convert data.startTime, settings.convert data.stopTime)
    -- The file's own options may give nodes that have no cost, or one in the other unit.
    unless start ≤ first && first + settings.threshold ≤ last && last ≤ stop do return 0
    let stack := match ← frameOf command data text context with
      | some frame => if stack.head? == frame then stack else frame :: stack
      | none => stack
    let mut self := last - first
    for child in children do
      self := self - (← addTrace settings command stack first last context child)
    modify (·.push (stack, self))
    return last - first
  | _ => return 0

/-! ## Checking the file -/

/-- Prints messages, and tells whether they mean failure. -/
def report (settings : Settings) (messages : MessageLog) : IO Bool := do
  let mut failed := false
  for message in messages.unreported do
    let fatal := message.severity matches .error ||
      (settings.strict && message.severity matches .warning)
    if !message.isSilent && (fatal || !settings.quiet) then IO.eprint (← message.toString)
    failed := failed || fatal
  return failed

/-- One elaboration of a command. -/
structure Run where
  state : Command.State
  snapshots : Array Language.Snapshot
  start : Nat
  stop : Nat

def Run.cost (run : Run) : Nat := run.stop - run.start

def Run.messages (run : Run) : MessageLog :=
  run.snapshots.foldl (· ++ ·.diagnostics.msgLog) run.state.messages

def mapOptions (state : Command.State) (change : Options → Options) : Command.State :=
  { state with scopes := state.scopes.modifyHead fun scope => { scope with opts := change scope.opts } }

def runOnce (settings : Settings) (action : Command.CommandElabM Unit) (context : Command.Context)
    (state : Command.State) : IO Run := do
  let state ← IO.mkRef { state with traceState := {}, snapshotTasks := #[] }
  let start ← settings.now
  discard (Command.withLoggingExceptions action context state).toBaseIO
  let state ← state.get
  let snapshots ← IO.lazyPure fun _ => state.snapshotTasks.flatMap (·.get.getAll)
  return { state, snapshots, start, stop := ← settings.now }

/--
Returns the run that has the command's effect and messages, and the one to profile. Tracing costs
heartbeats, hides trace messages from `#guard_msgs`, and must not stay in a scope's options. So a
command that fails or changes those is run again without it. The costlier run is profiled, so that
a proof which grows until tracing takes it past its limit does not seem to have shrunk.
-/
def elaborate (run : Command.State → IO Run) (tracing : Options) (command : Syntax)
    (state : Command.State) : IO (Run × Run) := do
  if command.isOfKind ``Parser.Command.set_option then
    let plain ← run state
    return (plain, plain)
  let own := state.scopes.head!.opts
  let options := own.mergeBy (fun _ _ ours => ours) tracing
  let traced ← run (mapOptions state fun _ => options)
  let scopes := traced.state.scopes
  if !traced.messages.hasErrors && scopes.length == state.scopes.length &&
      scopes.head!.opts == options then
    return ({ traced with state := mapOptions traced.state fun _ => own }, traced)
  let plain ← run state
  return (plain, if plain.cost ≤ traced.cost then traced else plain)

def addRun (settings : Settings) (command : Syntax) (stack : Stack) (run : Run) : StacksM Unit := do
  let mut self := run.cost
  for trace in run.state.traceState.traces do
    self := self - (← addTrace settings command stack run.start run.stop none trace.msg)
  modify (·.push (stack, self))
  -- After `set_option Elab.async true in`, other threads have counted heartbeats of their own.
  if settings.heartbeats then
    for snapshot in run.snapshots do
      for trace in snapshot.traces.traces do
        if let .withContext _ (.trace { cls := `Elab.async, .. } ..) := trace.msg then
          discard <| addTrace settings command stack 0 UInt64.size none trace.msg

/-- Checks all that follows the imports, and tells whether it failed. -/
def checkCommands (settings : Settings) (input : Parser.InputContext)
    (parser : Parser.ModuleParserState) (state : Command.State) : StacksM Bool := do
  let tracing ← settings.tracing
  let mut (state, parser, earlier, failed) := (state, parser, #[], false)
  repeat
    -- With more threads, a command would be charged for waiting on earlier ones.
    state := mapOptions state (Elab.async.set · false)
    let scope := state.scopes.head!
    let start ← settings.now
    let (command, next, syntaxErrors) ← IO.lazyPure fun _ =>
      Parser.parseCommand input { scope with env := state.env, options := scope.opts } parser {}
    let parsing := (← settings.now) - start
    let context := { input with cmdPos := parser.pos, snap? := none, cancelTk? := none }
    let run := runOnce settings (Command.elabCommandTopLevel command earlier) context
    let (result, profiled) ← elaborate run tracing command state
    failed := (← report settings (syntaxErrors ++ result.messages)) || failed

    let (name, position) := describe input scope.currNamespace command
    let line := (input.fileMap.toPosition (position.getD parser.pos)).line
    -- The end is past the last line, where a listing of the source would miss it.
    let stack := if command.isOfKind ``Parser.Command.eoi then ["[end of file]"]
      else [s!"{name} ({escape input.fileName}:{line})"]
    modify (·.push (stack, parsing))
    addRun settings command stack profiled
    if Parser.isTerminalCommand command then break
    (state, parser, earlier) := (result.state, next, earlier.push command)
  return failed

/-- Fails at once if the imports do. -/
def checkFile (settings : Settings) (file : String) (setup : ModuleSetup) : StacksM Bool := do
  let input := Parser.mkInputContext (← IO.FS.readFile file) file
  let (header, parser, messages) ← Parser.parseHeader input
  let header : HeaderSyntax := header
  let options := internal.cmdlineSnapshots.set setup.options.toOptions true
  setup.dynlibs.forM (loadDynlib ·)
  unsafe enableInitializersExecution
  let (env, messages) ← processHeaderCore header.startPos (setup.imports?.getD header.imports)
    (setup.isModule || header.isModule) options messages input (trustLevel := 1024) setup.plugins
    (leakEnv := true) setup.name setup.package? setup.importArts (headerStx? := header)
  if ← report settings messages then return true
  let state := Command.mkState env {} (← Language.Lean.reparseOptions options)
  checkCommands settings input parser { state with infoState.enabled := true }

public def main : List String → IO UInt32
  | file :: output :: words => do
    let settings : Settings :=
      ⟨words.contains "heartbeats", words.contains "quiet", words.contains "strict"⟩
    let setup ← match words.find? (·.endsWith ".json") with
      | some path => ModuleSetup.load path
      | none => pure { name := `_stdin }
    let (failed, stacks) ← (checkFile settings file setup).run #[]
    IO.FS.withFile output .write fun handle =>
      -- After a tab, the weight cannot be mistaken for the end of a tactic such as `use 2`.
      stacks.forM fun (stack, cost) => handle.putStrLn s!"{";".intercalate stack.reverse}\t{cost}"
    return if failed then 1 else 0
  | _ => return 2
