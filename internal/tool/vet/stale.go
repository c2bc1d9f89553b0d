package vet

import (
	"errors"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/foretick/foretick/internal/tool/gen"
)

// staleFiles reports the generated files that foretick gen would change, and
// the faults that would stop it.
func staleFiles(named []*packages.Package) ([]Finding, error) {
	var findings []Finding
	for _, p := range named {
		if p.Dir == "" || len(p.GoFiles) == 0 {
			continue
		}
		config, err := generatorConfig(p)
		if err != nil {
			return findings, err
		}
		paths, err := gen.Stale(config)
		faults, isFaults := errors.AsType[gen.Faults](err)
		if err != nil && !isFaults && !errors.Is(err, gen.ErrNoStructs) {
			return findings, err
		}
		for _, fault := range faults {
			findings = append(findings, Finding{Pos: fault.Pos, Message: fault.Message})
		}
		for _, path := range paths {
			at := token.Position{Filename: path, Line: 1}
			findings = append(findings, Finding{Pos: at, Message: "the generated code is missing or out of date: run go generate"})
		}
	}
	return findings, nil
}

// generatorConfig reads the flags of the package's go:generate line, so that
// its TypeScript is checked too.
func generatorConfig(p *packages.Package) (gen.Config, error) {
	directive := regexp.MustCompile(`(?m)^//go:generate .*foretick(?:@\S+)? gen\b.*`)
	flag := regexp.MustCompile(`--(ts|ts-type)[= ]+("[^"]*"|\S+)`)
	config := gen.Config{Dir: p.Dir}
	for _, path := range p.GoFiles {
		source, err := os.ReadFile(path)
		if err != nil {
			return config, err
		}
		for _, match := range flag.FindAllStringSubmatch(string(directive.Find(source)), -1) {
			if value := strings.Trim(match[2], `"`); match[1] == "ts" {
				config.TS = filepath.Join(p.Dir, value)
			} else {
				config.TSTypes = append(config.TSTypes, strings.Split(value, ",")...)
			}
		}
	}
	return config, nil
}
