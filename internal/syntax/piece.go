package syntax

import (
	"bytes"
	"slices"
	"sync"
)

// Piece is the parsed form of a module or a Definition. The definitions inside
// a module or a class are pieces of their own, and have only a Span, Kind and
// Name here. A function comes with all that is in it.
type Piece struct {
	Statements []Statement // for a Definition, just that
	Damage     []Damage    // in order
	Tokens     int
}

// ParseModule parses the statements that are outside every Definition.
func (o *Outline) ParseModule() Piece {
	p := newParser(o)
	return p.finish(p.block(0, o.lineCount(), false))
}

// ParseDefinition parses one of o.Definitions.
func (o *Outline) ParseDefinition(d *Definition) Piece {
	p := newParser(o)
	statements := make([]Statement, 1)
	p.statement(&statements[0], d.first, d.header, d.Kind == Def)
	return p.finish(statements)
}

// ParseQuoted parses the expression that the String node n spells, as in an
// annotation. It fails unless n is one plain literal without escapes.
func (o *Outline) ParseQuoted(n *Node) (*Node, bool) {
	if !isQuote(o.Text[n.Start]) {
		return nil, false
	}
	literal := openString(o.Text[:n.End], int(n.Start), 0)
	start := literal.pos
	if !literal.scan() || literal.pos != int(n.End) {
		return nil, false
	}
	content := spanOf(start, literal.pos-len(literal.quote))
	p := newParser(o)
	statements := make([]Statement, 1)
	p.add(&statements[0], &line{Span: content, operands: content.Start, kind: If})
	if piece := p.finish(statements); len(piece.Damage) > 0 {
		return nil, false
	}
	return &statements[0].Parts[0], true
}

// Parses reports whether text is Python without a syntax error. It is as
// lenient as the grammar, which lets some misplaced operands pass.
func Parses(text string) bool {
	o := NewOutline(text)
	if o.misindented {
		return false
	}
	p := newParser(o)
	return len(p.finish(p.block(0, o.lineCount(), true)).Damage) == 0
}

// batchSize is how much skeleton is parsed at a time: enough to make the call
// to C cheap, and little enough to keep its tree in the processor's cache.
const batchSize = 2 << 10

// parser parses the statements of one piece, in batches.
type parser struct {
	outline  *Outline
	piece    Piece
	skeleton skeleton
	nodes    converter
	batch    []queued
}

// queued is a statement whose skeleton is written.
type queued struct {
	*Statement
	kind       StatementKind
	source     Span
	start, end int // in the skeleton
	generic    bool
	problem    Problem
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func newParser(o *Outline) *parser {
	p := parsers.Get().(*parser) //nolint:errcheck // the pool holds nothing else
	p.outline = o
	return p
}

func (p *parser) finish(statements []Statement) Piece {
	p.flush()
	piece := p.piece
	piece.Statements = statements
	slices.SortFunc(piece.Damage, func(a, b Damage) int { return int(a.Start - b.Start) })
	p.outline, p.piece, p.nodes.slab, p.skeleton.source = nil, Piece{}, nil, ""
	if cap(p.skeleton.text) < 64*batchSize {
		parsers.Put(p)
	}
	return piece
}

func (p *parser) block(from, to int32, whole bool) []Statement {
	o, count := p.outline, 0
	for i := from; i < to; i = o.lines[o.headerAfter(i, to)].next {
		count++
	}
	statements := make([]Statement, 0, min(count, MaxPieceTokens/4))
	for first := from; first < to; {
		if p.piece.Tokens > MaxPieceTokens {
			rest := Span{o.lines[first].Start, o.lines[to-1].End}
			p.piece.Damage = append(p.piece.Damage, Damage{rest, PieceTooLarge})
			return append(statements, Statement{Span: rest, Damaged: true})
		}
		header := o.headerAfter(first, to)
		l := &o.lines[header]
		if len(statements) == cap(statements) {
			p.flush() // the batch points into statements, which is about to move
		}
		statements = append(statements, Statement{})
		if s := &statements[len(statements)-1]; whole || !l.kind.IsDefinition() {
			p.statement(s, first, header, whole)
		} else {
			*s = Statement{Span: o.extent(first, header), Kind: l.kind, Name: o.nameOf(l)}
		}
		first = l.next
	}
	return statements
}

func (p *parser) statement(s *Statement, first, header int32, whole bool) {
	o := p.outline
	l := &o.lines[header]
	s.Span, s.Kind = o.extent(first, header), l.kind
	if l.kind.IsDefinition() || l.kind == TypeAlias {
		s.Name = o.nameOf(l)
	}
	if first < header {
		s.Decorators = make([]Statement, header-first)
		for i := range s.Decorators {
			decorator := &o.lines[int(first)+i]
			s.Decorators[i].Span = decorator.Span
			p.add(&s.Decorators[i], decorator)
		}
	}
	p.add(s, l)
	if header+1 < l.next {
		s.Block = p.block(header+1, l.next, whole)
	}
}

func (p *parser) add(s *Statement, l *line) {
	sk := &p.skeleton
	q := queued{Statement: s, kind: l.kind, source: l.Span, start: len(sk.text)}
	q.generic = sk.addLine(p.outline, l)
	q.end, q.problem = len(sk.text), sk.problem
	if q.problem > SyntaxError {
		sk.truncate(q.start)
		q.end, sk.tokens = q.start, 0
	}
	p.piece.Tokens += sk.tokens + 4 // a statement takes as much memory as a few tokens
	if q.start == q.end || p.takeLeaf(&q) {
		p.settle(&q)
		return
	}
	if p.batch = append(p.batch, q); len(sk.text) >= batchSize {
		p.flush()
	}
}

// takeLeaf spares tree-sitter the statements that are one name or string, as docstrings are.
func (p *parser) takeLeaf(q *queued) bool {
	sk := &p.skeleton
	leaf := Node{Span: sk.origins[q.start].Span}
	switch string(sk.text[q.start:q.end]) {
	case nameStandIn + "\n":
		leaf.Kind = Name
	case stringStandIn + "\n":
		leaf.Kind = String
	default:
		return false
	}
	leaf.Mark = sk.origins[q.start].mark
	q.Parts = []Node{leaf}
	sk.truncate(q.start)
	return true
}

// flush parses the batch. If it has an error, each statement is parsed alone,
// so that one cannot spoil the next.
func (p *parser) flush() {
	if len(p.batch) > 0 && !p.parse(p.batch) {
		for i := range p.batch {
			if q := &p.batch[i]; len(p.batch) == 1 || !p.parse(p.batch[i:i+1]) {
				q.Parts, q.generic = []Node{p.nodes.salvage(q.source)}, false
				q.problem = SyntaxError
				p.settle(q)
			}
		}
	}
	clear(p.batch)
	p.batch = p.batch[:0]
	p.skeleton.truncate(0)
}

// parse fills in the statements, unless one of them has a syntax error.
func (p *parser) parse(batch []queued) bool {
	c, start, end := &p.nodes, batch[0].start, batch[len(batch)-1].end
	c.text, c.origins = p.skeleton.text[start:end], p.skeleton.origins[start:end]
	c.flat = flatten(c.text, c.flat)
	if !c.hasNodePerLine() {
		return false
	}
	index := uint32(1)
	for i := range batch {
		q := &batch[i]
		c.problem = q.problem
		q.Parts = c.allocate(bytes.Count(c.text[q.start-start:q.end-start], []byte{'\n'}))
		for k := range q.Parts {
			c.convert(&q.Parts[k], index, 0)
			q.Parts[k].Mark = c.origins[c.flat[index].start].mark
			index = c.flat[index].next
		}
		q.problem = c.problem
		p.settle(q)
	}
	return true
}

// hasNodePerLine reports a clean parse. The grammar reads on over the end of an
// unfinished line, without an error.
func (c *converter) hasNodePerLine() bool {
	if len(c.flat) == 0 || c.flat[0].broken {
		return false
	}
	lineStart := 0
	for i := uint32(1); int(i) < len(c.flat); i = c.flat[i].next {
		if int(c.flat[i].start) != lineStart {
			return false
		}
		lineStart += bytes.IndexByte(c.text[lineStart:], '\n') + 1
	}
	return lineStart == len(c.text)
}

// settle checks that the parts suit the statement, and records its damage.
func (p *parser) settle(q *queued) {
	if q.generic && len(q.Parts) > 0 {
		q.TypeParameters, q.Parts = &q.Parts[0], q.Parts[1:]
	}
	for i := range q.Parts {
		if !suits(&q.Parts[i], q.kind) {
			q.problem = max(q.problem, SyntaxError)
		}
	}
	if q.problem != NoProblem {
		q.Damaged = true
		p.piece.Damage = append(p.piece.Damage, Damage{q.source, q.problem})
	}
}

func suits(n *Node, kind StatementKind) bool {
	switch {
	case n.Mark != Unmarked && n.Kind != Tuple && n.Kind != Assignment:
		return false
	case kind == Simple:
		return n.Kind != Signature
	case kind == Def:
		return n.Kind == Signature
	case kind == Class:
		return n.Kind == Name || n.Kind == Call
	}
	return n.Kind.IsExpression()
}
