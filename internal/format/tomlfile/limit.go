package tomlfile

// maxKeys is the most keys in a table, with those of the tables inside it. Each element
// of a list counts alone, so a file may hold any number of definitions. The decoder
// compares every key with all those before it, and would take minutes over 100,000.
const maxKeys = 5000

// countKeys returns the keys in a table, and refuses any table here that has too many.
func (p Place) countKeys() (int, error) {
	for _, element := range p.node.elements {
		if _, err := p.at(element).countKeys(); err != nil {
			return 0, err
		}
	}
	count := 0
	for _, key := range p.Keys() {
		inner, err := p.Key(key).countKeys()
		if err != nil {
			return 0, err
		}
		if count += 1 + inner; count > maxKeys {
			return 0, p.Key(key).Errorf("this table has more than %d keys, which is the limit", maxKeys)
		}
	}
	return count, nil
}
