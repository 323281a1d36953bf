package finding

// Answer is the outcome of one question that `thawcheck artifact` asks. What
// makes it fail is also among the report's findings, under Rule.
type Answer struct {
	Rule     *Rule
	Question string // such as "Is every file data-only?"
	Status   AnswerStatus
	Detail   string // the answer, as a sentence
	Evidence []Fact
}

// Fact is something seen in one file, for or against an Answer.
type Fact struct {
	Path    string
	Message string // such as "safetensors, 291 tensors"
	Failed  bool   // it is also a finding
}

// AnswerStatus says whether an artifact passed a question.
type AnswerStatus string

// The outcomes of a question.
const (
	Pass       AnswerStatus = "pass"
	Fail       AnswerStatus = "fail"
	NotChecked AnswerStatus = "not-checked"
)
