package infra

var imageChecks = []*check{
	&secretInImage, &tlsVerificationOff, &unsignedPackages, &pipedDownload, &plainHTTPDownload, &rootUser,
	&fixedPassword, &worldWritable,
}

var (
	secretInImage = check{
		name: "secret-in-image", cwe: 538, others: "DS031 DS-0031 AVD-DS-0031",
		summary: "A secret is built into an image",
		example: example{"Dockerfile", `
FROM debian
COPY .netrc /root/`},
		why: "Whoever can pull the image can read its `ENV`, the `ARG`s of its last stage, and every file that was " +
			"copied in, even one that a later instruction deletes.",
		remedy: "use `RUN --mount=type=secret` while building, and pass the value when the container starts",
	}
	tlsVerificationOff = check{
		name: "tls-verification-off", cwe: 295,
		others: "CKV2_DOCKER_2 CKV2_DOCKER_3 CKV2_DOCKER_4 CKV2_DOCKER_5 CKV2_DOCKER_6 CKV2_DOCKER_12 " +
			"CKV2_DOCKER_13 CKV2_DOCKER_14 CKV2_DOCKER_15 CKV2_DOCKER_16",
		summary: "A build or a pipeline does not check certificates",
		example: example{"Dockerfile", `
FROM debian
RUN curl --insecure -O https://example.com/tool.tgz`},
		why:    "Anyone on the network's path can then replace what is downloaded.",
		remedy: "leave the check on, and install a private authority's certificate",
	}
	unsignedPackages = check{
		name: "unsigned-packages", cwe: 347,
		others:  "CKV2_DOCKER_7 CKV2_DOCKER_8 CKV2_DOCKER_9 CKV2_DOCKER_10 CKV2_DOCKER_11",
		summary: "System packages are installed without their signatures",
		example: example{"Dockerfile", `
FROM debian
RUN apt-get install --allow-unauthenticated tool`},
		why: "Mirrors are often reached over plain HTTP, so the signature is the only thing that vouches for a " +
			"package.",
		remedy: "import the repository's key instead",
	}
	pipedDownload = check{
		name: "piped-download", cwe: 494,
		summary: "A download is piped into a shell, in an image or a pipeline",
		example: example{"Dockerfile", `
FROM debian
RUN curl http://example.com/install.sh | sh`},
		why: "Whoever controls the server or the connection can run any code in your build. Over HTTPS it is " +
			"only a note.",
		remedy: "save the file and verify its checksum first",
	}
	plainHTTPDownload = check{
		name: "plain-http-download", cwe: 319,
		summary: "A build downloads a file without TLS",
		example: example{"Dockerfile", `
FROM debian
ADD http://example.com/tool.tgz /opt/`},
		why: "Anyone on the network can replace the file. It is not reported if the script verifies a checksum " +
			"or a signature.",
		remedy: "use https://, or verify a checksum",
	}
	rootUser = check{
		name: "root-user", cwe: 250, others: "DL3002 CKV_DOCKER_8 CKV_DOCKER_3 DS002 DS-0002 AVD-DS-0002",
		summary: "An image is made to run as root",
		example: example{"Dockerfile", `
FROM debian
USER root`},
		why: "Whoever exploits a flaw in the program then controls the container. It is reported if the last " +
			"`USER` is root, or if the change removes another `USER`. A file that never had one is not reported.",
		remedy: "end the last stage with an unprivileged `USER`",
	}
	fixedPassword = check{
		name: "fixed-password", cwe: 259, others: "CKV2_DOCKER_17",
		summary: "An image gives an account a fixed or empty password",
		example: example{"Dockerfile", `
FROM debian
RUN echo 'root:root' | chpasswd`},
		why:    "Every container of the image has it, and anyone who can pull the image can read it.",
		remedy: "leave the account locked, and use keys that are mounted when the container starts",
	}
	worldWritable = check{
		name: "world-writable", cwe: 732,
		summary: "An image lets every user write to a file or folder",
		example: example{"Dockerfile", `
FROM debian
RUN chmod -R 777 /app`},
		why: "A process that was taken over can then replace the program. Temporary folders and the sticky bit " +
			"are not reported.",
		remedy: "give the files to the user that needs them, with `chown` or `COPY --chown`",
	}
)
