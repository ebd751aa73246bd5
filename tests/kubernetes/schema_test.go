//go:build kubernetes

package kubernetes

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/pendra/pendra/internal/supervisor"
	"github.com/pendra/pendra/tests/instance"
	"github.com/pendra/pendra/tests/rig"
)

// startAPIServer gives kubectl for a control plane that has no nodes and no controllers.
func startAPIServer(t *testing.T, keyFile string) (kubectl func(input string, args ...string) (string, error)) {
	dir, logs, token := t.TempDir(), rig.KeptOnFailure(t), rand.Text()
	must(t, os.WriteFile(filepath.Join(dir, "tokens"), []byte(token+",test,test,system:masters\n"), 0o600))
	start := func(program string, args ...string) {
		rig.Start(t, logs, supervisor.Process{Name: program, StopSignal: syscall.SIGKILL, Command: func() (*exec.Cmd, error) {
			return exec.Command(program, args...), nil
		}})
	}
	start("etcd", "--data-dir", filepath.Join(scratch, "etcd"), "--listen-client-urls", "http://127.0.0.1:2379", "--advertise-client-urls", "http://127.0.0.1:2379")
	start("kube-apiserver", "--etcd-servers=http://127.0.0.1:2379", "--bind-address=127.0.0.1", "--cert-dir="+dir,
		"--advertise-address="+outsideIP, "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/16",
		"--token-auth-file="+filepath.Join(dir, "tokens"), "--service-account-issuer=https://kubernetes.test",
		"--service-account-key-file="+keyFile, "--service-account-signing-key-file="+keyFile)
	kubectl = func(input string, args ...string) (string, error) {
		return try(input, "kubectl", append([]string{
			"--kubeconfig=" + os.DevNull, "--server=https://127.0.0.1:6443", "--certificate-authority=" + filepath.Join(dir, "apiserver.crt"),
			"--token=" + token, "--cache-dir=" + dir, "--warnings-as-errors",
		}, args...)...)
	}
	instance.WaitUpTo(t, 3*rig.Patience, "the API server", func() bool {
		_, err := kubectl("", "get", "--raw=/readyz")
		return err == nil
	})
	return kubectl
}

// The namespace's labels have the server warn of a pod that is not of the restricted profile.
func TestTheAPIServerTakesTheManifests(t *testing.T) {
	m := render(t)
	kubectl := startAPIServer(t, filepath.Join(m.dir, "data/secrets/postgres/tls.pem"))
	first, err := kubectl("", "apply", "--validate=strict", "-k", m.dir, "-l", "!after-init")
	if must(t, err); strings.Contains(first, "deployment") || !strings.Contains(first, "job.batch/init created") {
		t.Errorf("the first step must start init and no service:\n%s", first)
	}
	second, err := kubectl("", "apply", "--validate=strict", "-k", m.dir)
	must(t, err)
	same(t, "objects made", strings.Count(first+second, " created\n"), len(m.objects))

	admin, err := kubectl("", "get", "--namespace=pendra", "deployment/admin", "--output=yaml")
	must(t, err)
	for complaint, slip := range map[string][2]string{
		"unknown field": {" readOnlyRootFilesystem:", " readOnlyRootFileSystem:"},
		"PodSecurity":   {" runAsNonRoot: true", " runAsNonRoot: false"},
	} {
		_, err := kubectl(strings.Replace(admin, slip[0], slip[1], 1), "replace", "--validate=strict", "--dry-run=server", "-f", "-")
		if err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("with%s, the server said %v; want %s", slip[1], err, complaint)
		}
	}
}
