image:
	tag: v1
