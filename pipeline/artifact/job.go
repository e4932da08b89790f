package artifact

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"phaselab/figures"
	"phaselab/internal/fault"
	"phaselab/internal/memory"
	"phaselab/internal/outdir"
	"phaselab/pipeline"
	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/compare"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/function"
)

// A request is all that a graph is built from. It holds the files' text, so that later edits do
// not reach it, and so that a worker on another machine can build the same graph.
type request struct {
	Profile experiment.Profile
	Seed    uint64
	Targets []string
	Files   []experimentFile
	// Measures are taken at one Setting, for a command that makes no output.
	Measures []string
	Setting  experiment.Setting
}

type experimentFile struct {
	Path string
	Text []byte
	// Name and Dir are its output's.
	Name, Dir string
	Functions map[string]userFunction // by their names in the file
}

// A job is a request with its graph.
type job struct {
	request
	graph   *pipeline.Graph
	outputs []*pending // the built-in ones first
	cells   []experiment.Cell
	dir     provenance.Dir
	pool    *function.Pool
	probes  map[function.Function]experiment.Probe // of the functions in use
}

// A pending output has its stages in the graph. The rest is filled in once they are done.
type pending struct {
	provenance.Record
	nodes      []pipeline.Handle
	measured   []experiment.Measured
	pictures   pipeline.Node[figures.Pictures]
	experiment *experiment.Experiment // a user's
	path       string                 // of its file
	dir        provenance.Dir
}

// isFile tells an experiment file from a target.
func isFile(arg string) bool { return strings.ContainsAny(arg, `./\`) }

// plan checks every setting of the targets and files in args and builds their graph, without any work.
func (a *App) plan(args []string) (*job, error) {
	r := request{Profile: a.profile, Seed: a.Seed}
	for _, arg := range orAll(args) {
		if !isFile(arg) {
			r.Targets = append(r.Targets, arg)
			continue
		}
		text, err := os.ReadFile(arg)
		if err != nil {
			return nil, fault.Input("%w", err)
		}
		r.Files = append(r.Files, experimentFile{Path: arg, Text: text})
	}
	if err := a.placeFiles(r.Files); err != nil {
		return nil, err
	}
	if err := a.readFunctions(r.Files); err != nil {
		return nil, err
	}
	return a.buildChecked(r)
}

// buildChecked is build, with the files' expected numbers.
func (a *App) buildChecked(r request) (*job, error) {
	j, err := a.build(r)
	for i := 0; err == nil && i < len(j.outputs); i++ {
		err = j.outputs[i].checkExpected()
	}
	return j, err
}

// build reads no file, so a worker need not see those of the user.
func (a *App) build(r request) (*job, error) {
	j := &job{request: r, graph: pipeline.NewGraph(a.code), dir: a.outDir("")}
	j.graph.Limit(maxStages())
	j.pool, j.probes = &function.Pool{Scripts: map[function.Function]function.Script{}}, map[function.Function]experiment.Probe{}
	if len(r.Files) > 0 {
		j.dir = provenance.In(r.Files[0].Dir)
	}
	builtins, err := a.selected(r.Targets)
	if err != nil {
		return nil, err
	}
	for _, o := range builtins {
		p, err := j.add(a.builder(j, o.Name), o.Add)
		if err != nil {
			return nil, err
		}
		p.Builtin = true
	}
	for _, file := range r.Files {
		if err := a.addFile(j, file); err != nil {
			return nil, err
		}
	}
	return j, a.addMeasures(j)
}

// maxStages bounds a run's graph, which holds every stage with its result.
func maxStages() int {
	const most, bytesEach = 200_000, 8 << 10
	return int(min(most, memory.Available()/bytesEach))
}

func (a *App) builder(j *job, name string) *experiment.Builder {
	return &experiment.Builder{Catalog: &a.catalog, Graph: j.graph, Profile: j.Profile, Seed: j.Seed, Source: a.program.Source, Name: name}
}

// add puts an output in the graph. As soon as its stages are done it is laid out, and its figure becomes one more stage.
func (j *job) add(b *experiment.Builder, add func(*experiment.Builder) func() experiment.Result) (*pending, error) {
	finish := add(b)
	nodes, err := b.Close()
	if err != nil {
		return nil, err
	}
	p := &pending{Record: provenance.Record{Name: b.Name}, nodes: nodes, measured: b.Measured(), dir: j.dir}
	j.outputs = append(j.outputs, p)
	j.graph.After(nodes, func() {
		p.Result = finish()
		if p.Figure != nil {
			p.pictures = pipeline.Add(j.graph, pipeline.Label{Group: p.Name + " drawing"}, *p.Figure)
			p.nodes = append(p.nodes, p.pictures)
		}
	})
	return p, nil
}

func (a *App) addFile(j *job, file experimentFile) error {
	e, err := a.catalog.Parse(file.Path, file.Text)
	if err != nil {
		return err
	}
	dir := provenance.In(file.Dir)
	if slices.ContainsFunc(j.outputs, func(p *pending) bool { return strings.EqualFold(p.Name, file.Name) && p.dir == dir }) {
		return fault.Input("%s: another output of this run is also named %s", file.Path, file.Name)
	}
	b := a.builder(j, file.Name)
	functionSum := j.giveFunctions(b, file)
	p, err := j.add(b, func(b *experiment.Builder) func() experiment.Result { return b.Grid(e).Result })
	if err == nil {
		p.experiment, p.FileSum, p.path, p.dir = &e, outdir.Hash(e.Text()), file.Path, dir
		p.FunctionSum = functionSum
	}
	return err
}

// checkExpected finds a user's expected numbers, and refuses them unless they suit the experiment's shape.
func (p *pending) checkExpected() (err error) {
	e := p.experiment
	if e == nil || e.Expected == "" {
		return nil
	}
	if _, err := os.Stat(e.Expected); err != nil {
		return e.Blame(fault.Input("expected names a file that cannot be read: %w", err))
	}
	outline, err := e.Outline()
	if err != nil {
		return err
	}
	_, _, unsuited := compare.Expected(e.Expected, p.Name, outline, false)
	p.Expected, err = filepath.Abs(e.Expected)
	return cmp.Or(unsuited, err)
}

// survey plans, and takes from the cache all that it has, without touching it.
func (a *App) survey(args []string) (*job, error) {
	j, err := a.plan(args)
	if err != nil {
		return nil, err
	}
	return j, a.runner.Peek(j.graph)
}
