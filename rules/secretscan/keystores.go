package secretscan

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
)

// keyStore is a binary format, known by its signature.
type keyStore struct {
	name      string
	offset    int
	signature string
	// keyMarks tell a store with a key from one that holds only certificates. They are object identifiers in DER.
	keyMarks []string
}

const keyBag = "\x06\x0b\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01"

var keyStores = []keyStore{
	{"PKCS #12 key store", 4, "\x02\x01\x03\x30", []string{keyBag + "\x01", keyBag + "\x02", keyBag + "\x05"}},
	{"PKCS #12 key store", 0, "\x30\x80\x02\x01\x03\x30", []string{keyBag + "\x01", keyBag + "\x02", keyBag + "\x05"}},
	{"Java key store", 0, "\xfe\xed\xfe\xed", []string{"\x06\x0a\x2b\x06\x01\x04\x01\x2a\x02\x11\x01\x01"}},
	{"Java key store", 0, "\xce\xce\xce\xce", []string{"\x06\x09\x2b\x06\x01\x04\x01\x2a\x02\x13\x01",
		"SealedObjectForKeyProtector"}},
	{"KeePass database", 0, "\x03\xd9\xa2\x9a", nil},
}

func keyStoreRule() *rule.Rule {
	return &rule.Rule{
		ID: packName + "/key-store", Severity: report.Warning, CWE: report.SecretCWE, EveryFile: true,
		Doc: rule.Doc{
			Summary: "A binary key store: PKCS #12, JKS, JCEKS, KeePass, or a private key in DER",
			Explanation: "Whoever has the file can try passwords against it without limit, and the password is " +
				"often in the build file beside it. The file is recognised by its content, whatever its name. One " +
				"that holds only certificates is not reported.\n\n" +
				"Remedy: make new keys, withdraw the old ones, and keep the store out of the repository.",
		},
		CheckStored: checkKeyStore,
	}
}

func checkKeyStore(file rule.Stored) *rule.Finding {
	holds := func(mark string) bool { return bytes.Contains(file.Binary, []byte(mark)) }
	i := slices.IndexFunc(keyStores, func(store keyStore) bool {
		return ascii.Is(file.Binary, store.offset, store.signature) &&
			(store.keyMarks == nil || slices.ContainsFunc(store.keyMarks, holds))
	})
	var found rule.Finding
	switch {
	case i >= 0:
		found.Message = "this " + keyStores[i].name + " holds a secret key"
	case len(file.Binary) >= shortestKey/2 && isPrivateDER(file.Binary):
		found.Message, found.Severity = "this file is a private key", report.Error
	default:
		return nil
	}
	// Android's debugging key has a published password, and signs nothing that ships.
	if !isProductFile(file.Path) || path.Base(file.Path) == "debug.keystore" {
		found.Severity = report.Note
	}
	found.Help, found.Key = privateKey.help, fmt.Sprintf("%x", sha256.Sum256(file.Binary))
	return &found
}
