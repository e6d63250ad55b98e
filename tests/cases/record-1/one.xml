<XnaContent><Asset Type="int">1</Asset></XnaContent>
