package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"
)

// These tests follow docs/editors.md. TestMain has put thawcheck on PATH.

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// documented returns the manual's first code block in a language.
func documented(language string) []byte {
	manual := must(os.ReadFile(filepath.Join(repositoryRoot, "docs", "editors.md")))
	return regexp.MustCompile("(?s)```" + language + "\r?\n(.*?)```").FindSubmatch(manual)[1]
}

func editorProject(t *testing.T) string {
	t.Helper()
	project := t.TempDir()
	if err := os.CopyFS(project, must(txtar.FS(must(txtar.ParseFile("testdata/editors/project.txtar"))))); err != nil {
		t.Fatal(err)
	}
	return project
}

func TestNeovim(t *testing.T) {
	if _, err := exec.LookPath("nvim"); err != nil {
		if os.Getenv("THAWCHECK_REQUIRE_TOOLS") == "1" {
			t.Fatal(err)
		}
		t.Skip("skipped the session in a real Neovim: nvim is not on PATH")
	}
	project, home := editorProject(t), t.TempDir()
	setup := filepath.Join(home, "init.lua")
	if err := os.WriteFile(setup, documented("lua"), 0o600); err != nil {
		t.Fatal(err)
	}

	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	nvim := exec.CommandContext(ctx, "nvim", "--clean", "-n", "-u", setup, "-l", must(filepath.Abs("testdata/editors/neovim.lua")))
	nvim.Dir, nvim.Env = project, append(os.Environ(), "XDG_STATE_HOME="+home)
	output, err := nvim.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "ok: the server exits cleanly") {
		t.Errorf("the session did not finish: %v", err)
	}
	t.Logf("\n%s", output)
}

type matcher struct {
	Pattern struct {
		Regexp                                      string
		File, Line, Column, Severity, Code, Message int
	}
}

func TestProblemMatcherReadsConciseOutput(t *testing.T) {
	var extension struct {
		Contributes struct{ ProblemMatchers []matcher }
	}
	var manual struct {
		Tasks []struct {
			Command        string
			Args           []string
			ProblemMatcher matcher
		}
	}
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(repositoryRoot, "editors", "vscode", "package.json"))), &extension); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(documented("json"), &manual); err != nil {
		t.Fatal(err)
	}
	task := manual.Tasks[0]
	if task.ProblemMatcher != extension.Contributes.ProblemMatchers[0] {
		t.Error("the manual and the extension have different matchers")
	}

	project := editorProject(t)
	scan := exec.CommandContext(t.Context(), task.Command, task.Args...)
	scan.Dir = project
	output, _ := scan.Output() // findings give status 1
	p := task.ProblemMatcher.Pattern
	matches := regexp.MustCompile("(?m)"+p.Regexp).FindAllStringSubmatch(string(output), -1)
	if len(matches) != 1 {
		t.Fatalf("want one match in:\n%s", output)
	}
	m := matches[0]
	got := []string{m[p.File], m[p.Line], m[p.Column], m[p.Severity], m[p.Code]}
	if want := []string{"settings.py", "6", "20", "error", "deserialize-network"}; !slices.Equal(got, want) || m[p.Message] == "" {
		t.Errorf("got %q, want %q", m, want)
	}
}
