package secrets

import (
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/seal"
	"github.com/pendra/pendra/internal/token"
)

// SealKeys holds the private key of each service to which secrets are sealed.
type SealKeys map[reach.Name][]byte

// EverySealKey gives the keys in use, and those to which something may still be sealed.
func (all *Instance) EverySealKey() []SealKeys {
	return append([]SealKeys{all.SealKeys}, all.RetiredSealKeys...)
}

// BeginRotation stores new sealing keys, and keeps the old ones until EndRotation. The services' database
// passwords change with them, so that a process that still has an old key can neither read nor store a secret.
func (d Dir) BeginRotation(all *Instance) (err error) {
	fresh := SealKeys{}
	for name := range all.SealKeys {
		if fresh[name], err = seal.NewPrivateKey(); err != nil {
			return err
		}
	}
	for name := range all.DatabasePasswords {
		all.DatabasePasswords[name] = token.New()
	}
	all.SealKeys, all.RetiredSealKeys = fresh, all.EverySealKey()
	return d.write(Init, all)
}

// EndRotation gives up the old keys.
func (d Dir) EndRotation(all *Instance) error {
	all.RetiredSealKeys = nil
	return d.write(Init, all)
}

// Read gives the instance's secrets as they are stored, and makes none.
func (d Dir) Read() (*Instance, error) {
	all := new(Instance)
	return all, d.read(Init, all)
}
